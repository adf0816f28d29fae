// Types tell accesses apart only on request.

// RUN RELAXED --until=simplify
// RELAXED-NOT: !tbaa
// RUN STRICT --until=simplify --options=-cl-strict-aliasing
// STRICT: !tbaa
kernel void k(global int* a, global float* b) { a[0] = b[0]; }
