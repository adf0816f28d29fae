// Each work-item smooths one line of a cube, as code written for CPUs does.
// global: 64 64
// local: 16 16
// arg: in double 287496 0 1
// arg: out double 287496
// arg: value int 66
// tolerance: 1e-9
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
kernel void run(global const double* in, global double* out, int n) {
  int line = ((get_global_id(1) + 1) * n + get_global_id(0) + 1) * n;
  double around[130];
  for (int x = 0; x < n; x++)
    around[x] = in[line - n + x] + in[line + n + x] + in[line - n * n + x] + in[line + n * n + x];
  for (int x = 1; x < n - 1; x++)
    out[line + x] = 0.4 * in[line + x] + 0.05 * (around[x - 1] + around[x] + around[x + 1]);
}
