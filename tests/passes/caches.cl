// Where the buffers outgrow the caches, each stream is fetched ahead, and only once.
// RUN AHEAD --kernel=smooth --width=16 --outgrows-caches --until=vectorize
// AHEAD-COUNT-2: call void @llvm.prefetch
// AHEAD: fallback
// RUN CACHED --kernel=smooth --width=16 --until=vectorize
// CACHED-NOT: prefetch
kernel void smooth(global float* out, global const float* in) {
  size_t i = get_global_id(0);
  out[i] = in[i] + in[i + 1] + in[i + 2];
}

// Packets that walk down columns take turns: along a row if each has columns of its own, and across
// the rows if those share them.
// RUN RUNS --kernel=totals --global=4096 --outgrows-caches --plans 2>&1
// RUNS: proposed: 1x{{.*}} in strips of 1x{{.*}}, cut at 8 trips
// RUNS: suspend
// RUN SHARE --kernel=product --global=2048,2048 --outgrows-caches --plans 2>&1
// SHARE: proposed: {{.*}} cut at 64 trips
// With small buffers, that is left to the tuner.
// RUN RIVAL --kernel=product --global=256,256 --plans 2>&1
// RIVAL: proposed: {{[^c]*$}}
// RIVAL-NEXT: proposed: {{.*}} cut at 64 trips
kernel void totals(global float* out, global const float* in, int n) {
  int column = get_global_id(0);
  float sum = 0;
  for (int row = 0; row < n; row++) sum += in[row * n + column];
  out[column] = sum;
}
kernel void product(global float* c, global const float* a, global const float* b, int n) {
  int column = get_global_id(0), row = get_global_id(1);
  float sum = 0;
  for (int k = 0; k < n; k++) sum += a[row * n + k] * b[k * n + column];
  c[row * n + column] = sum;
}

// Packets that transpose go down the rows first, and so use up each line that they start.
// RUN TILES --kernel=transpose --global=512,512 --until=vectorize
// TILES: packet: {{.*}} in strips of {{[0-9]+}}x{{[12]$}}
kernel void transpose(global float* out, global const float* in, int n) {
  int x = get_global_id(0), y = get_global_id(1);
  out[x * n + y] = in[y * n + x];
}
