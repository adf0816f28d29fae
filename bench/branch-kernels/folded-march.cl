// Rays step towards a shape made by repeated folding, with tests inside both loops.
// global: 192 128
// arg: out float 24576
// arg: value int 10
// arg: value int 60
// tolerance: 1e-2
// outliers: 0.1
kernel void run(global float* depths, int folds, int steps) {
  int x = get_global_id(0), y = get_global_id(1);
  float4 ray = normalize((float4)(x - 96.5f, y - 64.5f, 150, 0));
  float depth = 0;
  for (int step = 0; step < steps && depth < 20; step++) {
    float4 start = (float4)(0.3f, 0.2f, -13, 0) + depth * ray, z = start;
    float slope = 1;
    for (int i = 0; i < folds; i++) {
      z = 2 * clamp(z, -1.0f, 1.0f) - z;
      float square = dot(z, z);
      if (square > 1000) break;
      if (square < 0.25f)
        z *= 4, slope *= 4;
      else if (square < 1)
        z /= square, slope /= square;
      z = 2 * z + start, slope = 2 * slope + 1;
    }
    float gap = length(z) / slope;
    if (gap < 0.005f) break;
    depth += 0.5f * gap;
  }
  depths[y * 192 + x] = depth;
}
