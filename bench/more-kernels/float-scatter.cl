// Arithmetic, then a floating-point sum by a compare-and-swap loop.
// global: 262144
// arg: inout float 4096 0 0
// arg: in float 262144 0 1
// tolerance: 1e-3
void add(volatile global float* total, float value) {
  union {
    uint bits;
    float real;
  } old, next;
  do {
    old.real = *total;
    next.real = old.real + value;
  } while (atomic_cmpxchg((volatile global uint*)total, old.bits, next.bits) != old.bits);
}
kernel void run(global float* bins, global const float* in) {
  float x = in[get_global_id(0)];
  add(bins + get_global_id(0) / 64, exp(-x * x) * sin(9 * x) + log(1 + x));
}
