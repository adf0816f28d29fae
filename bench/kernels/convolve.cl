// Clamped coordinates: contiguous everywhere but at the edges.
// global: 1280 720
// local: 16 8
// arg: out float 921600
// arg: in float 921600 0 1
// arg: in float 25 -0.2 0.2
// arg: value int 1280
// arg: value int 720
// tolerance: 1e-5
kernel void run(global float* out, global const float* in, constant float* weight, int w, int h) {
  int x = get_global_id(0), y = get_global_id(1);
  float sum = 0.0f;
  for (int dy = -2; dy <= 2; dy++)
    for (int dx = -2; dx <= 2; dx++)
      sum +=
          weight[(dy + 2) * 5 + dx + 2] * in[clamp(y + dy, 0, h - 1) * w + clamp(x + dx, 0, w - 1)];
  out[y * w + x] = sum;
}
