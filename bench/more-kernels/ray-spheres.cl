// Nearest hit among structs, with nested branches.
// global: 640 480
// arg: out float 307200
// arg: in float 128 0.2 4
// arg: value int 32
// tolerance: 1e-2
// outliers: 0.01
kernel void run(global float* shade, constant float4* sphere, int count) {
  int x = get_global_id(0), y = get_global_id(1), hit = -1;
  float3 from = (float3)(2, 2, -6), ray = normalize((float3)(x - 320.0f, y - 240.0f, 600.0f));
  float nearest = 1e9f;
  for (int i = 0; i < count; i++) {
    float3 to = sphere[i].xyz - from;
    float b = dot(to, ray), radius = 0.1f * sphere[i].w, d = b * b - dot(to, to) + radius * radius;
    if (d < 0.0f) continue;
    float t = b - sqrt(d);
    if (t > 0.0f && t < nearest) nearest = t, hit = i;
  }
  shade[y * 640 + x] =
      hit < 0 ? 0.0f : fmax(0.0f, -normalize(from + ray * nearest - sphere[hit].xyz).z);
}
