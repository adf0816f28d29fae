// Work-items past the end return before the barriers.
// global: 524288
// local: 128
// arg: out float 524288
// arg: in float 524288 0 1
// arg: value int 524288
// tolerance: 1e-5
kernel void run(global float* out, global const float* in, int n) {
  local float near[130];
  int id = get_local_id(0), i = get_global_id(0);
  if (i >= n) return;
  near[id + 1] = in[i];
  if (id == 0) near[0] = i > 0 ? in[i - 1] : 0.0f;
  if (id == 127) near[129] = i < n - 1 ? in[i + 1] : 0.0f;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[i] = near[id] + 2.0f * near[id + 1] + near[id + 2];
}
