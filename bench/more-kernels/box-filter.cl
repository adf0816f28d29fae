// A window whose radius is known only at launch, with a test for each tap.
// global: 1024 512
// local: 16 16
// arg: out float 524288
// arg: in float 524288 0 1
// arg: value int 1024
// arg: value int 512
// arg: value int 3
// tolerance: 1e-5
kernel void run(global float* out, global const float* in, int w, int h, int radius) {
  int x = get_global_id(0), y = get_global_id(1), count = 0;
  float sum = 0.0f;
  for (int v = y - radius; v <= y + radius; v++)
    for (int u = x - radius; u <= x + radius; u++)
      if (u >= 0 && u < w && v >= 0 && v < h) sum += in[v * w + u], count++;
  out[y * w + x] = sum / count;
}
