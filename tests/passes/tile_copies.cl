// A tile with a halo is copied row by row, in vectors that overlap at a row's end.
// RUN HALO --kernel=halo --global=64,64 --local=16,16 --cpu=avx512 --until=vectorize
// HALO: tile.interior
// HALO: load <16 x i8>, ptr addrspace(1)
// HALO: store <16 x i8>
// HALO: load <16 x i8>, ptr addrspace(1)
// HALO: store <16 x i8>
// HALO: icmp ne i64 {{%[0-9]+}}, 18
// So is one whose halo a few work-items fetch.
// RUN EDGES --kernel=edges --global=64,64 --local=16,8 --until=vectorize
// EDGES: tile.interior
// EDGES: load <8 x float>, ptr addrspace(1)
// Packets already make whole vectors of a plain copy. Nor is it a copy if it reads local memory.
// RUN PLAIN --kernel=plain --global=256 --local=64 --until=vectorize
// RUN ADDING --kernel=adding --global=256 --local=64 --until=vectorize
// PLAIN-NOT: tile.interior
// ADDING-NOT: tile.interior
// The next tile is fetched beside the loop that works on this one.
// RUN PRODUCT --kernel=product --local=64 --until=prefetch-tiles
// PRODUCT: call void @__weft_barrier
// PRODUCT: call void @llvm.prefetch
// PRODUCT-NEXT: br label
// The sum stays in one array as it goes round both barriers.
// RUN SUM --kernel=product --local=64 --until=split-barriers
// SUM: define internal void @region2
// SUM-NOT: store float {{.*}}, ptr addrspace(5)
// Rows that are written a line at a time are fetched ahead.
// RUN ROWS --kernel=rows --local=16 --until=prefetch-tiles
// ROWS: [[AHEAD:%[0-9]+]] = getelementptr i8, ptr addrspace(1) {{.*}}, i64 256
// ROWS: call void @llvm.prefetch.p1(ptr addrspace(1) [[AHEAD]]
// ROWS-NEXT: store float
kernel void halo(global uchar* out, global const uchar* in, int pitch, int rows) {
  local uchar tile[18][18];
  int x = get_local_id(0), y = get_local_id(1);
  for (int i = y * 16 + x; i < 18 * 18; i += 256) {
    int row = get_group_id(1) * 16 + i / 18 - 1, column = get_group_id(0) * 16 + i % 18 - 1;
    tile[i / 18][i % 18] = in[clamp(row, 0, rows - 1) * pitch + clamp(column, 0, pitch - 1)];
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  out[get_global_id(1) * pitch + get_global_id(0)] = min(tile[y][x], tile[y + 2][x + 2]);
}
kernel void edges(global float* out, global const float* in, int n) {
  local float rows[8][20];
  local float* tile = rows[get_local_id(1)];
  int i = get_local_id(0), x = get_global_id(0);
  in += get_global_id(1) * n;
  tile[i + 2] = in[x];
  if (i < 2) {
    tile[i] = x >= 2 ? in[x - 2] : 0;
    tile[i + 18] = x + 16 < n ? in[x + 16] : 0;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  out[get_global_id(1) * n + x] = tile[i] + tile[i + 4];
}
kernel void plain(global float* out, global const float* in) {
  local float tile[64];
  tile[get_local_id(0)] = in[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  out[get_global_id(0)] = tile[63 - get_local_id(0)];
}
kernel void adding(global float* out, global const float* in, local float* tile) {
  int i = get_local_id(0);
  tile[i] += in[i / 9 * 100 + i % 9];
  barrier(CLK_LOCAL_MEM_FENCE);
  out[get_global_id(0)] = tile[63 - i];
}
kernel void product(global float* out, global const float* in, int pitch, int n, int length) {
  local float tile[64];
  float sum = 0;
  for (int k = 0; k < n; ++k) {
    tile[get_local_id(0)] = in[k * pitch + get_local_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    int j = 0;
    do sum = sum * tile[j] + get_local_id(0); while (++j < length);
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  out[get_global_id(0)] = sum;
}
kernel void rows(global float* out, int pitch, int n, int height) {
  local float tile[16];
  for (int x = 0; x < n; x += 16) {
    tile[get_local_id(0)] = x;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int y = 0; y < height; ++y) out[y * pitch + x + get_local_id(0)] = tile[y];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
}
