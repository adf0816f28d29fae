// A stride of one gives whole vectors.
// RUN UNIT --kernel=scale --width=16 --arguments=0,1,5 --until=vectorize
// UNIT: load <16 x float>
// UNIT-NOT: masked.gather
// A long stride gains nothing as a constant, and nor does an offset.
// RUN LONG --kernel=scale --arguments=0,37,5 --until=relax-alignment
// LONG: mul {{.*}}%1
// LONG: add {{.*}}%2
kernel void scale(global float* x, int stride, int first) {
  x[(int)get_global_id(0) * stride + first] *= 2;
}

// RUN DIVISOR --kernel=channel --arguments=0,7 --until=relax-alignment
// DIVISOR: define
// DIVISOR: and i32 {{.*}}, 7
// DIVISOR: udiv i32 {{.*}}, 7
kernel void channel(global uint* x, uint last) {
  x[get_global_id(0)] = (uint)get_global_id(0) % (last + 1) + (uint)get_global_id(0) / last;
}

// A stride may be a part of a vector or of a struct.
// RUN PARTS --kernel=copy --width=16 --arguments=0,1,0,1 --until=vectorize
// PARTS: load <16 x float>
// PARTS: store <16 x float>
typedef struct { long stride, first; } View;
kernel void copy(global float* to, View view, global float* from, uint4 size) {
  uint i = get_global_id(0);
  to[i * view.stride + view.first] = from[i * size.x + size.y];
}
