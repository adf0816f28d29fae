// Two matrices times one vector, so a packet walks twice as many rows as it has lanes.
// global: 1024
// local: 256
// arg: in float 4194304 0 1
// arg: in float 4194304 0 1
// arg: in float 4096 0 1
// arg: out float 1024
// arg: value int 4096
// tolerance: 1e-4
kernel void run(global const float* gains, global const float* losses, global const float* prices,
                global float* profits, int n) {
  int row = get_global_id(0);
  float gain = 0, loss = 0;
  for (int c = 0; c < n; c++) {
    gain += gains[row * n + c] * prices[c];
    loss += losses[row * n + c] * prices[c];
  }
  profits[row] = 2 * gain - loss;
}
