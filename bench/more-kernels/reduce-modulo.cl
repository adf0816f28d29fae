// The reduction whose active work-items thin out.
// global: 524288
// local: 128
// arg: out float 4096
// arg: in float 524288 0 1
// arg: value int 524000
kernel void run(global float* out, global const float* in, int n) {
  local float top[128];
  int id = get_local_id(0), i = get_global_id(0);
  top[id] = i < n ? in[i] : 0.0f;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int s = 1; s < get_local_size(0); s *= 2) {
    if (id % (2 * s) == 0) top[id] = fmax(top[id], top[id + s]);
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (id == 0) out[get_group_id(0)] = top[0];
}
