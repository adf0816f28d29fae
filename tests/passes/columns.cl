// A tile whose columns are contiguous is transposed in registers.
// RUN CHECK --global=512,512 --width=4x8
// CHECK-COUNT-8: store <4 x float>
kernel void transpose(global float* out, global const float* in, int n) {
  int x = get_global_id(0), y = get_global_id(1);
  out[x * n + y] = in[y * n + x];
}
