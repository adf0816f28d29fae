// A small constant exponent needs no logarithm.
// RUN CUBE --kernel=cube --until=simplify
// CUBE: define {{.*}}weft.kernel
// CUBE-NOT: fdiv
// CUBE-COUNT-2: fmul float
// CUBE-NOT: fmul
// A function with a rare path stays whole on a vector.
// RUN WHOLE --kernel=logarithms --until=simplify
// WHOLE: call {{.*}}@__weft_all_lanes.v16
// WHOLE-NOT: extractelement
// The common functions call nothing.
// RUN INLINE --kernel=several --asm
// INLINE: weft.entry
// INLINE-NOT: {{^[[:space:]]call}}
kernel void cube(global float* a) { a[get_global_id(0)] = pow(a[get_global_id(0)], 3.0f); }
kernel void logarithms(global float16* a) { a[get_global_id(0)] = log(a[get_global_id(0)]); }
kernel void several(global double* a) {
  double x = a[get_global_id(0)];
  a[get_global_id(0)] = log(x) + pow(x, x) + cbrt(x) + erf(x);
}
