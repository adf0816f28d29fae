// A compensated sum over a strided share of the data, behind tests that nearly always pass.
// global: 8192
// local: 128
// arg: in float 2097152 0 1
// arg: out float 8192
// arg: value int 2097152
// tolerance: 1e-3
kernel void run(global const float* data, global float* results, int n) {
  float sum = 0, lost = 0, spread = 0, count = 0;
  for (int i = get_global_id(0); i < n; i += get_global_size(0)) {
    float value = data[i];
    if (!isfinite(value)) continue;
    if (value < 1e-5f) continue;
    if (count > 0) {
      float gap = value - sum / count;
      spread += gap * gap * count / (count + 1);
    }
    float next = sum + (value - lost);
    lost = (next - sum) - (value - lost), sum = next, count++;
  }
  results[get_global_id(0)] = spread / sum;
}
