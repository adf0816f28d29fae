// One row per sub-group, summed with a sub-group reduction.
// global: 16384
// local: 64
// options: -cl-std=CL3.0
// arg: out float 1024
// arg: in float 1048576 -1 1
// arg: in float 1024 -1 1
// arg: value uint 1024
// tolerance: 1e-4
kernel void run(global float* y, global const float* a, global const float* x, uint n) {
  uint first = get_group_id(0) * 4;
  for (uint row = first + get_sub_group_id(); row < first + 4; row += get_num_sub_groups()) {
    float sum = 0.0f;
    for (uint k = get_sub_group_local_id(); k < n; k += get_sub_group_size())
      sum += a[row * n + k] * x[k];
    sum = sub_group_reduce_add(sum);
    if (get_sub_group_local_id() == 0) y[row] = sum;
  }
}
