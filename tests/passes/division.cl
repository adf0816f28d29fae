// Vectors are divided in floating point, and by a uniform divisor with a multiplication.
// RUN UNIFORM --kernel=by_uniform --width=8
// UNIFORM: fdiv double
// UNIFORM-NOT: {{fdiv|sdiv}}
// UNIFORM: fmul <8 x double>
// UNIFORM-NOT: {{fdiv|sdiv}}
// RUN LONG --kernel=longs --width=8
// LONG: fdiv <8 x double>
kernel void by_uniform(global int* a, int n) { a[get_global_id(0)] /= n; }
kernel void longs(global ulong* a, global const ulong* b) {
  a[get_global_id(0)] /= b[get_global_id(0)];
}

// A packet lies within one run of 32 ids, so its lanes share a row and read it side by side.
// RUN WARPS --kernel=by_warps --width=16 --until=vectorize
// WARPS: load <16 x float>
// WARPS: fallback
kernel void by_warps(global float* out, global const float* in, global const int* starts) {
  int id = get_global_id(0);
  out[id] = in[starts[id / 32] + id % 32];
}
