// A sliding window with a uniform count of taps.
// global: 262144
// local: 256
// arg: out float 262144
// arg: in float 262208 -1 1
// arg: in float 64 -1 1
// arg: value uint 64
// tolerance: 1e-4
kernel void run(global float* out, global const float* in, constant float* tap, uint taps) {
  uint i = get_global_id(0);
  float sum = 0.0f;
  for (uint k = 0; k < taps; k++) sum += tap[k] * in[i + k];
  out[i] = sum;
}
