// A product that is constant in this variant is fused all the same, as it is in the others.
// RUN FUSED --local=3 --until=simplify
// FUSED: call float @llvm.fma.f32(float 3.000000e+00
// RUN APART --local=3 --cpu=sse4.2 --until=simplify
// APART-NOT: call float @llvm.fm
// APART: fadd float
kernel void add(global float* a) { a[get_global_id(0)] += get_local_size(0) * 0.1F; }
