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
