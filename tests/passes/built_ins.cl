// Common built-ins take the short instruction sequences that they were written for.

// RUN ROUND --kernel=round_to_bytes --asm
// ROUND-NOT: {{vroundps|vcvt}}
// ROUND: vaddps
// ROUND-NOT: {{vroundps|vcvt}}
kernel void round_to_bytes(global uchar* out, global float* in) {
  out[get_global_id(0)] = convert_uchar_sat_rte(in[get_global_id(0)]);
}

// RUN FINITE --kernel=bound --options=-cl-fast-relaxed-math --asm
// FINITE-NOT: vblendvps
// FINITE: vmaxps
// FINITE-NOT: vblendvps
kernel void bound(global float* a, float low, float high) {
  a[get_global_id(0)] = clamp(a[get_global_id(0)], low, high);
}

// RUN ZEROS --kernel=count_zeros --asm
// ZEROS-NOT: vpshufb
// ZEROS: vcvtdq2ps
// ZEROS-NOT: vpshufb
kernel void count_zeros(global uint* a) {
  a[get_global_id(0)] = clz(a[get_global_id(0)]);
}

// RUN HIGH --kernel=high_half --width=4 --asm
// HIGH-NOT: mulx
// HIGH: vpmuludq
// HIGH-NOT: mulx
kernel void high_half(global long* a, long factor) {
  a[get_global_id(0)] = mul_hi(a[get_global_id(0)], factor);
}

// RUN DOT --kernel=dot_bytes --width=8 --options=-cl-std=CL3.0 --asm
// DOT-NOT: {{vpmulld|vpmovsx.. [^.]}}
// DOT-COUNT-2: vpmaddwd
// DOT-NOT: {{vpmulld|vpmovsx.. [^.]}}
#if __OPENCL_C_VERSION__ >= 300
kernel void dot_bytes(global int* a, uint weights) {
  a[get_global_id(0)] = dot_4x8packed_us_int(a[get_global_id(0)], weights);
}
#endif
