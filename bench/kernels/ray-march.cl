// float3 geometry, helper functions and breaks, with an 8x8 work-group.
// global: 512 384
// local: 8 8
// options: -cl-fast-relaxed-math
// arg: out float 196608
// tolerance: 2e-2
// outliers: 0.02
float scene(float3 p) {
  float3 cell = p - 4.0f * floor(p * 0.25f) - 2.0f;
  return fmin(length(cell) - 0.9f, p.y + 3.0f);
}
kernel void run(global float* depth) {
  int x = get_global_id(0), y = get_global_id(1);
  float3 ray = normalize((float3)(x - 255.5f, y - 191.5f, 400.0f));
  float t = 0.0f;
  for (int i = 0; i < 96; i++) {
    float d = scene((float3)(0.3f, 0.2f, 0.0f) + ray * t);
    if (d < 1e-3f) break;
    t += d;
    if (t > 40.0f) {
      t = 40.0f;
      break;
    }
  }
  depth[y * 512 + x] = t;
}
