// The assignment step of k-means, with each point's features together.
// global: 32768
// local: 256
// arg: out int 32768
// arg: in float 524288 0 1
// arg: in float 512 0 1
// arg: value int 16
// arg: value int 32
// outliers: 0.001
kernel void run(global int* label, global const float* point, global const float* centre,
                int features, int centres) {
  int i = get_global_id(0), best = 0;
  float least = INFINITY;
  for (int c = 0; c < centres; c++) {
    float distance = 0.0f;
    for (int f = 0; f < features; f++) {
      float d = point[i * features + f] - centre[c * features + f];
      distance += d * d;
    }
    if (distance < least) least = distance, best = c;
  }
  label[i] = best;
}
