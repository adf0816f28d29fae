// Tiles in local memory, and a 4x4 block of results in each work-item.
// global: 128 128
// local: 16 16
// arg: out float 262144
// arg: in float 262144 -1 1
// arg: in float 262144 -1 1
// arg: value int 512
// tolerance: 1e-4
kernel void run(global float* c, global const float* a, global const float* b, int n) {
  local float left[64][16], right[16][64];
  int x = get_local_id(0), y = get_local_id(1), x0 = get_group_id(0) * 64,
      y0 = get_group_id(1) * 64;
  float sum[4][4] = {0};
  for (int base = 0; base < n; base += 16) {
    for (int i = 0; i < 4; i++) {
      left[y + 16 * i][x] = a[(y0 + y + 16 * i) * n + base + x];
      right[y][x + 16 * i] = b[(base + y) * n + x0 + x + 16 * i];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < 16; k++)
      for (int i = 0; i < 4; i++)
        for (int j = 0; j < 4; j++) sum[i][j] += left[y + 16 * i][k] * right[k][x + 16 * j];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  for (int i = 0; i < 4; i++)
    for (int j = 0; j < 4; j++) c[(y0 + y + 16 * i) * n + x0 + x + 16 * j] = sum[i][j];
}
