// The dot product of every pair of rows.
// global: 256 256
// local: 32 8
// arg: in float 131072 0 1
// arg: inout float 65536 0 1
// arg: value int 256
// arg: value int 512
// tolerance: 1e-4
kernel void run(global float* samples, global float* likeness, int rows, int n) {
  int x = get_global_id(0), y = get_global_id(1);
  if (x >= rows || y >= rows) return;
  for (int k = 0; k < n; k++)
    likeness[y * rows + x] += 0.5f * samples[y * n + k] * samples[x * n + k];
}
