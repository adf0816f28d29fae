// Each work-item walks down a column, so every trip lands 16 KB further on.
// global: 4096
// local: 32
// arg: in float 8388608 0 1
// arg: in float 2048 0 1
// arg: inout float 4096 0 1
// arg: value int 2048
// arg: value int 4096
// tolerance: 1e-4
kernel void run(global float* weights, global float* input, global float* totals, int rows, int n) {
  int column = get_global_id(0);
  if (column >= n) return;
  for (int r = 0; r < rows; r++) totals[column] += weights[r * n + column] * input[r];
}
