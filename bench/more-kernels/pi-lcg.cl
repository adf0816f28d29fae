// A 64-bit generator in a serial loop.
// global: 8192
// local: 64
// arg: out uint 8192
// arg: value int 512
// tolerance: 1e-2
kernel void run(global uint* hits, int tries) {
  ulong state = get_global_id(0) * 0x9E3779B97F4A7C15UL + 1;
  uint count = 0;
  for (int i = 0; i < tries; i++) {
    state = state * 6364136223846793005UL + 1442695040888963407UL;
    float x = (uint)(state >> 40) * 0x1p-24f, y = (uint)(state >> 16 & 0xFFFFFF) * 0x1p-24f;
    if (x * x + y * y < 1.0f) count++;
  }
  hits[get_global_id(0)] = count;
}
