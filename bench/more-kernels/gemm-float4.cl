// Four columns and four rows in each work-item.
// global: 132 132
// arg: out float 278784
// arg: in float 278784 -1 1
// arg: in float 278784 -1 1
// arg: value int 528
// tolerance: 1e-4
kernel void run(global float4* c, global const float* a, global const float4* b, int n) {
  int x = get_global_id(0), y = get_global_id(1) * 4;
  float4 sum[4] = {0, 0, 0, 0};
  for (int k = 0; k < n; k++)
    for (int r = 0; r < 4; r++) sum[r] += a[(y + r) * n + k] * b[k * (n / 4) + x];
  for (int r = 0; r < 4; r++) c[(y + r) * (n / 4) + x] = sum[r];
}
