// Dependent multiply-adds on float4, as peak benchmarks have them.
// global: 65536
// local: 256
// arg: out float 65536
// arg: value float 0.001
// tolerance: 1e-3
#define STEP        \
  x = mad(y, x, y); \
  y = mad(x, y, x);
kernel void run(global float* out, float a) {
  float4 x = (float4)(-a, -2 * a, -3 * a, -4 * a), y = -0.001f * get_local_id(0);
  for (int i = 0; i < 32; i++) {
    STEP STEP STEP STEP STEP STEP STEP STEP
  }
  out[get_global_id(0)] = y.x + y.y + y.z + y.w;
}
