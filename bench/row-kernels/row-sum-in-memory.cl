// A matrix times a vector, with the sum kept in the output and a guard on the row.
// global: 2048
// local: 32
// arg: in float 8388608 0 1
// arg: in float 4096 0 1
// arg: inout float 2048 0 1
// arg: value int 2048
// arg: value int 4096
// tolerance: 1e-4
kernel void run(global float* weights, global float* input, global float* totals, int rows, int n) {
  int row = get_global_id(0);
  if (row >= rows) return;
  for (int c = 0; c < n; c++) totals[row] += weights[row * n + c] * input[c];
}
