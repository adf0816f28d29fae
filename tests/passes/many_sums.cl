// A loop with more sums than registers becomes several loops, none of which spills.
// RUN CHECK --global=64,64 --width=2
// CHECK-COUNT-2: phi <32 x float>
// CHECK-NOT: phi <32 x float>
// CHECK: @llvm.fma.v32f32
kernel void block(global float16* c, global const float* a, global const float16* b, int n) {
  int x = get_global_id(0), y = get_global_id(1) * 8;
  float16 sum[8] = {0};
  for (int k = 0; k < n; k++)
    for (int r = 0; r < 8; r++) sum[r] = fma((float16)a[(y + r) * n + k], b[k * 64 + x], sum[r]);
  for (int r = 0; r < 8; r++) c[(y + r) * 64 + x] = sum[r];
}
// The clean-up after LLVM's loop vectoriser takes away the preheader that the copies go in.
// RUN BOTH --kernel=both --width=1 --until=vectorize
// BOTH: with vector loops
// BOTH: .share
kernel void both(global float* out, global const float* in, int n, int m) {
  float sums[16] = {}, total = 0;
  int first = get_global_id(0);
  for (int k = 0; k < n; k++)
#pragma unroll
    for (int i = 0; i < 16; i++) sums[i] = fma(in[first + k], i + 2.0f, sums[i]);
#pragma unroll
  for (int i = 0; i < 16; i++) total += sums[i];
  for (int k = 0; k < m; k++) out[k] = total;
}

// Sums that cross a barrier cannot be shared out, so the packet is one in which they fit.
// RUN FIT --kernel=strip --cpu=avx512 --global=64,64 --local=16,4 --until=plan
// FIT: packet: 1x16
kernel void strip(global float* c, global const float* a, global const float* b, int n) {
  local float tile[16][25];
  int x = get_local_id(0), y = get_local_id(1), own = get_group_id(0) * 64 + y * 16 + x;
  float sums[18] = {};
  for (int k = 0; k < n; k += 16) {
    for (int i = y; i < y + 16; i += 4) tile[x][i] = b[i * n + k + x];
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
    for (int j = 0; j < 16; j++)
      for (int i = 0; i < 18; i++) sums[i] += a[(k + j) * n + own] * tile[j][i % 16];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  for (int i = 0; i < 18; i++) c[i * n + own] = sums[i];
}
