// Each work-item copies a line of pairs to private memory, and runs butterflies on it there.
// global: 128 16
// local: 64 1
// arg: inout double 524288 -1 1
// arg: in double 256 -0.7 0.7
// arg: value int 128
// tolerance: 1e-8
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
typedef struct {
  double re, im;
} Pair;
kernel void run(global Pair* grid, global const Pair* turns, int n) {
  global Pair* line = grid + get_global_id(1) * n * n + get_global_id(0);
  Pair work[128];
  for (int i = 0; i < n; i++) work[i] = line[i * n];
  for (int span = n / 2; span > 0; span /= 2)
    for (int first = 0; first < n; first += 2 * span)
      for (int i = first; i < first + span; i++) {
        Pair a = work[i], b = work[i + span], t = turns[i - first];
        double re = a.re - b.re, im = a.im - b.im;
        work[i] = (Pair){a.re + b.re, a.im + b.im};
        work[i + span] = (Pair){re * t.re - im * t.im, re * t.im + im * t.re};
      }
  for (int i = 0; i < n; i++) line[i * n] = work[i];
}
