// The loop that array libraries generate for element-wise work.
// global: 2048
// local: 128
// arg: out float 1000003
// arg: in float 1000003 -1 1
// arg: in float 1000003 -1 1
// arg: value int 1000003
// tolerance: 1e-6
kernel void run(global float* z, global const float* x, global const float* y, int n) {
  for (long i = get_group_id(0) * get_local_size(0) + get_local_id(0); i < n;
       i += get_global_size(0))
    z[i] = fmax(x[i], 0.0f) * y[i] + 1.0f;
}
