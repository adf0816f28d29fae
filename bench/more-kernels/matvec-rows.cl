// One row for each work-item.
// global: 1500
// arg: out float 1500
// arg: in float 1500000 -1 1
// arg: in float 1000 -1 1
// arg: value int 1000
// tolerance: 1e-4
kernel void run(global float* y, global const float* a, global const float* x, int n) {
  int row = get_global_id(0);
  float sum = 0.0f;
  for (int k = 0; k < n; k++) sum += a[row * n + k] * x[k];
  y[row] = sum;
}
