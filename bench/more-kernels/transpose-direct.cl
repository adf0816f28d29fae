// No tile: one side is strided whichever way the lanes run.
// global: 1040 1040
// arg: out float 1081600
// arg: in float 1081600 -1 1
// arg: value int 1040
kernel void run(global float* out, global const float* in, int n) {
  int x = get_global_id(0), y = get_global_id(1);
  out[x * n + y] = in[y * n + x];
}
