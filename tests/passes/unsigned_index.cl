// An index that might wrap cannot do so within a small buffer. In a large one, a test finds out.
// RUN SMALL --width=8
// SMALL-NOT: masked.gather
// SMALL: {{ }}load <8 x float>
// SMALL-NOT: masked.gather
// RUN LARGE --width=8 --large-buffers
// LARGE: {{ }}load <8 x float>
kernel void shift(global float* out, global const float* in, uint by) {
  uint i = get_global_id(0);
  out[i] = in[i + by];
}
