// Each work-item mixes the five fields of every cell along one line.
// global: 34 34
// local: 34 1
// arg: inout double 233280 0.5 1
// arg: in double 46656 0.5 1
// arg: value int 36
// tolerance: 1e-9
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
kernel void run(global double* cells, global const double* speeds, int n) {
  int line = ((get_global_id(1) + 1) * 36 + get_global_id(0) + 1) * 36;
  for (int x = 1; x < n - 1; x++) {
    global double* f = cells + (line + x) * 5;
    double a = f[0], b = f[1], c = f[2], d = f[3], e = f[4], speed = speeds[line + x];
    double mean = (d + e) / speed;
    f[0] = mean + c, f[1] = speed * b - a, f[2] = speed * a + b;
    f[3] = 0.7 * (d - e), f[4] = mean * speed + a * b;
  }
}
