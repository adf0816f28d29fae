// The first dimension counts rows, and the sum stays in memory.
// global: 400 400
// arg: out double 160000
// arg: in double 160000 -1 1
// arg: in double 160000 -1 1
// arg: value uint 400
// tolerance: 1e-10
kernel void run(global double* c, global const double* a, global const double* b, uint n) {
  uint i = get_global_id(0), j = get_global_id(1);
  if (i < n && j < n) {
    c[i * n + j] = 0;
    for (uint k = 0; k < n; k++) c[i * n + j] += a[i * n + k] * b[k * n + j];
  }
}
