// Each work-item eliminates up and down a pillar of five-field cells, with a private workspace.
// global: 34 34
// local: 34 1
// arg: inout double 233280 0.5 1
// arg: in double 46656 0.1 0.2
// arg: value int 36
// tolerance: 1e-8
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
kernel void run(global double* cells, global const double* links, int n) {
  int foot = (get_global_id(1) + 1) * 36 + get_global_id(0) + 1;
  double ratios[36], ratio = 0;
  for (int z = 1; z < n; z++) {
    int at = z * 1296 + foot;
    double scale = 1 / (2 - links[at] * ratio);
    ratios[z] = ratio = links[at] * scale;
    for (int f = 0; f < 5; f++)
      cells[at * 5 + f] = scale * (cells[at * 5 + f] - links[at] * cells[(at - 1296) * 5 + f]);
  }
  for (int z = n - 2; z > 0; z--)
    for (int f = 0; f < 5; f++)
      cells[(z * 1296 + foot) * 5 + f] -= ratios[z] * cells[((z + 1) * 1296 + foot) * 5 + f];
}
