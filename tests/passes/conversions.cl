// A conversion to an integer is clamped only where its operand may be out of range.

// RUN BOUNDED --kernel=bounded --until=simplify
// BOUNDED-NOT: fcmp
// BOUNDED: fptosi
// BOUNDED-NOT: fcmp
kernel void bounded(global uchar4* in, global uchar* out, float gain) {
  float4 p = convert_float4(in[get_global_id(0)]);
  uchar grey = 0.299f * p.x + 0.587f * p.y + 0.114f * p.z;
  out[get_global_id(0)] = clamp(grey * gain, 0.0f, 255.0f);
}

// An index keeps its likely stride through the clamps.
// RUN STRIDE --kernel=stride --width=8 --until=clean-up
// STRIDE: load <8 x float>
kernel void stride(global float* in, global float* out, float shift) {
  int i = get_global_id(0);
  out[i] = in[(int)floor(i + shift)];
}
