// Both operands are walked along their rows.
// global: 400 400
// arg: out float 160000
// arg: in float 160000 -1 1
// arg: in float 160000 -1 1
// arg: value int 400
// tolerance: 1e-4
kernel void run(global float* c, global const float* a, global const float* b, int n) {
  int j = get_global_id(0), i = get_global_id(1);
  float sum = 0.0f;
  for (int k = 0; k < n; k++) sum += a[i * n + k] * b[j * n + k];
  c[i * n + j] = sum;
}
