// Each trip fetches the next trip's tile.
// RUN NEXT --kernel=tiled --local=16,16 --until=prefetch-tiles
// NEXT: load float, ptr addrspace(1) [[TILE:%[a-z.0-9]+]]
// NEXT: [[AHEAD:%[0-9]+]] = getelementptr i8, ptr addrspace(1) [[TILE]]
// NEXT: call void @llvm.prefetch.p1(ptr addrspace(1) [[AHEAD]]
// A volatile index keeps its stride, and its store.
// RUN VOLATILE --kernel=pinned --width=16
// VOLATILE-NOT: gather
// VOLATILE: store volatile
// VOLATILE-NOT: gather
// With fast maths, a volatile float keeps a compensated sum in order.
// RUN FAST --kernel=compensated --options=-cl-fast-relaxed-math --until=normalize
// FAST: load volatile float
// A local id is divided with one product.
// RUN DIVIDE --kernel=divided --local=256 --width=16
// DIVIDE-NOT: udiv
kernel void tiled(global float* out, global const float* in, int pitch, int n) {
  local float tile[16][16];
  int x = get_local_id(0), y = get_local_id(1);
  float sum = 0;
  for (int k = 0; k < n; k += 16) {
    tile[y][x] = in[(k + y) * pitch + get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    sum += tile[x][y];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  out[get_global_id(1) * pitch + get_global_id(0)] = sum;
}
kernel void pinned(global float* out, global const float* in) {
  volatile int i = get_global_id(0);
  out[i] = in[i];
}
kernel void compensated(global float2* a) {
  float2 x = a[get_global_id(0)];
  volatile float sum = x.x + x.y;
  a[get_global_id(0)] = (float2)(sum, sum - x.x - x.y);
}
kernel void divided(global int* out) { out[get_global_id(0)] = (int)get_local_id(0) / 21; }

// A neighbour that is clamped to its row of a tile is not guessed to be left alone, and a local id
// that starts anew in each row is a constant.
// RUN CLAMPED --kernel=blur --cpu=avx512 --width=16 --global=64,64 --local=16,16 --until=vectorize
// CLAMPED-NOT: fallback
// CLAMPED-NOT: and i32 %linear.id, 15
// CLAMPED: llvm.smax.v16i32
// CLAMPED: load <16 x float>, ptr addrspace(3)
kernel void blur(global float* a, int first) {
  local float tile[16][16];
  int x = get_local_id(0), y = get_local_id(1);
  size_t i = get_global_id(1) * 64 + get_global_id(0);
  tile[y][x] = a[i];
  barrier(CLK_LOCAL_MEM_FENCE);
  a[i] = tile[y][max(x - 1, first)];
}

// A tile of vectors that a loop reads by component lies in planes, so the loop has no transposition.
// Its factors are broadcast straight from memory.
// RUN PLANES --kernel=vector_tile --cpu=avx2 --local=8,8 --width=8 --asm
// PLANES: vbroadcastss {{.*}}(
// PLANES-NOT: {{vunpck|vperm|vshuf}}
// PLANES: vfmadd
// PLANES-NOT: {{vunpck|vperm|vshuf}}
// PLANES: {{j(b|l|ne)}}
kernel void vector_tile(global float4* out, global const float4* a, global const float2* b, int n) {
  local float4 left[64];
  local float2 right[64];
  int x = get_local_id(0), y = get_local_id(1);
  left[y * 8 + x] = a[get_group_id(0) * 64 + y * 8 + x];
  right[y * 8 + x] = b[y * 8 + x];
  barrier(CLK_LOCAL_MEM_FENCE);
  float s = 0, t = 0;
  for (int k = 0; k < n; k++) {
    float4 v = left[k * 8 + x];
    float2 w = right[k * 8 + y];
    s += v.x * w.x + v.y * w.y;
    t += v.z * w.x + v.w * w.y;
  }
  out[get_group_id(0) * 64 + y * 8 + x] = (float4)(s, t, s, t);
}

// Planes of 4 KiB are a cache line further apart.
// RUN PADDED --kernel=long_vector_tile --cpu=avx2 --local=64 --width=8 --until=split-local-vectors
// PADDED: addrspace(3) global [16640 x i8]
kernel void long_vector_tile(global float* out, int n) {
  local float4 tile[1024];
  int x = get_local_id(0);
  for (int i = x; i < 1024; i += 64) tile[i] = (float4)(i, -i, x, out[i]);
  barrier(CLK_LOCAL_MEM_FENCE);
  float sum = 0;
  for (int k = 0; k < n; k++) sum += tile[x + k].x * tile[x + k].w - tile[x + k].y / tile[x + k].z;
  out[1024 + get_global_id(0)] = sum;
}
