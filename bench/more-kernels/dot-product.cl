// A grid-stride sum, then a tree.
// global: 4096
// local: 256
// arg: out float 16
// arg: in float 1000000 0 1
// arg: in float 1000000 0 1
// arg: value uint 1000000
// arg: local 1024
// tolerance: 1e-4
kernel void run(global float* out, global const float* x, global const float* y, uint n,
                local float* part) {
  size_t id = get_local_id(0);
  float sum = 0.0f;
  for (size_t i = get_global_id(0); i < n; i += get_global_size(0)) sum += x[i] * y[i];
  part[id] = sum;
  for (size_t s = get_local_size(0) / 2; s; s /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (id < s) part[id] += part[id + s];
  }
  if (id == 0) out[get_group_id(0)] = part[0];
}
