// Each work-item takes from its column the part that lies along the first.
// global: 512
// local: 256
// arg: inout float 262144 -1 1
// arg: in float 262144 -0.05 0.05
// arg: value int 512
// tolerance: 1e-3
kernel void run(global float* columns, global const float* basis, int n) {
  int own = get_global_id(0);
  if (own == 0 || own >= n) return;
  float along = 0;
  for (int r = 0; r < n; r++) along += basis[r * n] * columns[r * n + own];
  for (int r = 0; r < n; r++) columns[r * n + own] -= along * basis[r * n];
}
