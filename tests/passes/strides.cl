// Small strides and the fields of a struct are wide accesses and shuffles.
// RUN PAIRS --kernel=pairs --width=8
// PAIRS-NOT: masked.gather
// PAIRS: store <16 x float>
// PAIRS-NOT: masked.gather
// RUN BYTES --kernel=bytes --width=32
// BYTES: {{ }}load <96 x i8>
// RUN FIELDS --kernel=fields --width=8
// FIELDS-COUNT-8: {{ }}load <4 x float>
// RUN REVERSED --kernel=reversed --width=8
// REVERSED: {{ }}load <8 x float>
// REVERSED: <i32 7, i32 6, i32 5, i32 4, i32 3, i32 2, i32 1, i32 0>
kernel void pairs(global float* out, global const float* in) {
  int i = get_global_id(0);
  out[2 * i] = in[2 * i] + in[2 * i + 1];
  out[2 * i + 1] = in[2 * i] - in[2 * i + 1];
}
kernel void bytes(global uchar* out, global const uchar* in) {
  int i = get_global_id(0);
  out[i] = in[3 * i] + in[3 * i + 1] + in[3 * i + 2];
}
typedef struct { float a, b, c, d, rest[5]; } Record;
kernel void fields(global float* out, global const Record* in) {
  global const Record* r = in + get_global_id(0);
  out[get_global_id(0)] = r->a * r->b + r->c * r->d;
}
kernel void reversed(global float* out, global const float* in, int n) {
  int i = get_global_id(0);
  out[i] = in[n - i] + 1;
}
// RUN TRIPLES --kernel=triples --width=16 --asm
// TRIPLES: vpshufb
// TRIPLES-NOT: vpextrb
kernel void triples(global uchar* out, global const uchar* in, int pitch, int n) {
  int i = get_global_id(0), at = mad24(pitch, n, 3 * i);
  if (i < n) out[at] = in[i], out[at + 1] = ~in[i], out[at + 2] = in[i] + 1;
}
