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

// Lanes that each read a long row fetch its next lines, once for each line.
// RUN WALK --kernel=rows --width=8 --global=4096 --outgrows-caches --until=vectorize
// WALK: and i64 {{.*}}, 63
// WALK-COUNT-8: call void @llvm.prefetch.p1(ptr addrspace(1) {{.*}}, i32 0, i32 2, i32 1)
kernel void rows(global float* out, global const float* in, int n) {
  int row = get_global_id(0);
  float sum = 0;
  for (int column = 0; column < n; column++) sum += in[row * n + column];
  out[row] = sum;
}

// A group fetches the next group's tile, wherever that lies.
// RUN NEXT --kernel=diagonal --global=256 --local=16 --outgrows-caches --until=prefetch-tiles
// NEXT: load float, ptr addrspace(1) {{.*}} !weft.prefetched
// NEXT: call void @llvm.prefetch.p1(ptr addrspace(1) {{.*}}, i32 0, i32 2, i32 1)
kernel void diagonal(global float* a, int n) {
  local float tile[16];
  int i = get_local_id(0), corner = get_group_id(0) * 16 * (n + 1);
  tile[i] = a[corner + i];
  barrier(CLK_LOCAL_MEM_FENCE);
  a[corner + i] = tile[15 - i];
}

// A long run is stored from its start upwards.
// RUN UPWARDS --kernel=clear --width=128 --until=vectorize
// UPWARDS-COUNT-4: store <32 x double>
kernel void clear(global double* a) { a[get_global_id(0)] = 0; }

// Where the range leaves nothing over, a product gets as many sums as fit in the registers.
// RUN ROUND --kernel=product --cpu=avx512 --global=512,512 --plans 2>&1
// ROUND: proposed: 4x64
// RUN ODD --kernel=product --cpu=avx512 --global=500,500 --plans 2>&1
// ODD: proposed: 4x32

// Memory is read in long runs, where rows would share their loads if the buffers were small.
// RUN LONG --kernel=difference --cpu=avx512 --global=2048,2048 --outgrows-caches --plans 2>&1
// LONG: proposed: 1x128
kernel void difference(global float* out, global const float* in, int n) {
  int x = get_global_id(0), y = get_global_id(1);
  if (x < n && y < n) out[y * n + x] += in[y * n + n + x] - in[y * n + x];
}

// Few lanes would push each line out of its set before the next work-item came to it.
// RUN CROWDED --kernel=count_bytes --cpu=avx512 --global=8192 --local=128 --until=plan
// CROWDED: packet: 1x
kernel void count_bytes(global const uint* in, local uchar* bins, global uint* out) {
  size_t own = get_local_id(0);
  for (int i = 0; i < 256; i++) bins[own * 256 + i] = 0;
  for (int i = 0; i < 256; i++) bins[own * 256 + in[(get_group_id(0) * 256 + i) * 128 + own]]++;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int bin = own; bin < 256; bin += 128) {
    uint sum = 0;
    for (int item = 0; item < 128; item++) sum += bins[item * 256 + bin];
    out[get_group_id(0) * 256 + bin] = sum;
  }
}
