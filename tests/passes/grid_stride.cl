// A loop that strides over the grid gets a form without masks, also after a barrier.
// RUN CHECK --cpu=avx512 --local=32 --until=plan
// CHECK: packet: {{.*}}, split{{$}}
kernel void place(global const float* in, global const int* bins, global float* out, int n) {
  local int starts[1024];
  for (int i = get_local_id(0); i < 1024; i += get_local_size(0)) starts[i] = bins[i];
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int i = get_global_id(0); i < n; i += get_global_size(0))
    out[starts[bins[i] & 1023] + (bins[i] >> 10)] = in[i];
}
