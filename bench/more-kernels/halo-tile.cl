// A tile with a border, loaded by a loop over the group.
// global: 1024 1024
// local: 16 16
// arg: out float 1048576
// arg: in float 1048576 0 1
// arg: value int 1024
// tolerance: 1e-5
kernel void run(global float* out, global const float* in, int n) {
  local float tile[18][18];
  int x = get_local_id(0), y = get_local_id(1), x0 = get_group_id(0) * 16,
      y0 = get_group_id(1) * 16;
  for (int v = y; v < 18; v += 16)
    for (int u = x; u < 18; u += 16)
      tile[v][u] = in[clamp(y0 + v - 1, 0, n - 1) * n + clamp(x0 + u - 1, 0, n - 1)];
  barrier(CLK_LOCAL_MEM_FENCE);
  float gx = tile[y][x + 2] + 2 * tile[y + 1][x + 2] + tile[y + 2][x + 2] - tile[y][x] -
             2 * tile[y + 1][x] - tile[y + 2][x];
  float gy = tile[y + 2][x] + 2 * tile[y + 2][x + 1] + tile[y + 2][x + 2] - tile[y][x] -
             2 * tile[y][x + 1] - tile[y][x + 2];
  out[(y0 + y) * n + x0 + x] = sqrt(gx * gx + gy * gy);
}
