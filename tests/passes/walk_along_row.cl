// Where each work-item walks a row of its own, it reads four elements at a time.
// RUN CHECK --width=8
// CHECK-COUNT-8: {{ }}load <4 x float>
kernel void rows(global float* y, global const float* a, global const float* x, int n) {
  int row = get_global_id(0);
  float sum = 0;
  for (int k = 0; k < n; k++) sum += a[row * n + k] * x[k];
  y[row] = sum;
}
