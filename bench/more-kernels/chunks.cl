// Each of few work-items walks a long run of its own.
// global: 64
// arg: out float 1048576
// arg: in float 1048576 0 1
// arg: value int 16384
// tolerance: 1e-5
kernel void run(global float* out, global const float* in, int length) {
  int first = get_global_id(0) * length;
  for (int i = first; i < first + length; i++) out[i] = in[i] * in[i] + 1.0f;
}
