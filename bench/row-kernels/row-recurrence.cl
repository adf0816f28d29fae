// Each element of a row depends on the one before it, through a division. Rows are 4 KB apart.
// global: 1024
// local: 256
// arg: inout float 1048576 2 3
// arg: in float 1048576 0.1 0.4
// arg: inout float 1048576 0 1
// arg: value int 1024
// tolerance: 1e-4
kernel void run(global float* pivots, global float* links, global float* loads, int n) {
  int row = get_global_id(0) * n;
  for (int i = row + 1; i < row + n; i++) {
    float ratio = links[i] / pivots[i - 1];
    pivots[i] -= ratio * links[i];
    loads[i] -= ratio * loads[i - 1];
  }
}
