// A random generator in a private struct, with log and cos in a serial loop.
// global: 8192
// local: 64
// arg: out float 8192
// arg: value int 128
// tolerance: 1e-3
typedef struct {
  uint state, count;
} Random;
float uniform(Random* r) {
  uint x = r->state += 0x9E3779B9u + r->count++;
  x = (x ^ (x >> 16)) * 0x85EBCA6Bu;
  x = mul_hi(x, 0xC2B2AE35u) ^ (x * 0xC2B2AE35u);
  return ((x >> 8) + 1) * 0x1p-24f;
}
kernel void run(global float* out, int steps) {
  Random r = {(uint)get_global_id(0) * 7919u, 0};
  float level = 1.0f;
  for (int i = 0; i < steps; i++) {
    float radius = sqrt(-2.0f * log(uniform(&r)));
    level *= 1.0f + 0.01f * radius * cos(2.0f * M_PI_F * uniform(&r));
  }
  out[get_global_id(0)] = level;
}
