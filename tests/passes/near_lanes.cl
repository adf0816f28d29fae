// With AVX-512, lanes that lie close together take vector accesses and permutations.
// RUN CONSTANT --kernel=constant_table --cpu=avx512 --width=16
// CONSTANT: vpermi2var.d.512
// CONSTANT-NOT: gather
// RUN LOCAL --kernel=local_table --cpu=avx512 --local=256 --width=16
// LOCAL-NOT: gather
// LOCAL: vpermi2var.d.512
// LOCAL-NOT: gather
// A buffer may end before its indices do, so a gather is kept for a table that spans two pages.
// RUN BUFFER --kernel=buffer_table --cpu=avx512 --width=16
// BUFFER-DAG: vpermi2var.d.512
// BUFFER-DAG: gather
// RUN SCALED --kernel=scaled --cpu=avx512 --width=16
// SCALED: masked.load.v64i8
// SCALED: permvar.si.512
// Lanes that depend on data, or lie a row apart, get no test.
// RUN FAR --kernel=far --cpu=avx512 --width=16
// FAR-NOT: permvar
// RUN PATTERN --kernel=unzip --cpu=avx512 --local=256 --width=16
// PATTERN-NOT: scatter
// PATTERN-COUNT-2: call void @llvm.masked.store
// PATTERN-NOT: scatter
// A short index seldom wraps.
// RUN SHORT --kernel=short_index --cpu=avx512 --width=16
// SHORT: load <16 x float>
// Rows that read the same items take them apart once, and rows that read neighbours share a load.
// RUN ROWS --kernel=outer --cpu=avx512 --local=8,8 --width=16
// ROWS: load <32 x float>
// ROWS: load <4 x float>
// Lanes that share out a block between them keep their distances in a loop.
// RUN BLOCKS --kernel=blocks --cpu=avx2 --local=16 --width=8
// BLOCKS: load <16 x float>
constant float weights[40] = {1, 2, 3, 4, 5};
kernel void constant_table(global float* out, global const int* in) {
  out[get_global_id(0)] = weights[in[get_global_id(0)]];
}
kernel void local_table(global uchar* a) {
  local uchar table[256];
  table[get_local_id(0)] = a[get_local_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  a[get_global_id(0)] = table[a[get_global_id(0)]];
}
kernel void buffer_table(global uchar* a, global const uchar* table) {
  a[get_global_id(0)] = table[a[get_global_id(0)]];
}
kernel void scaled(global uchar* out, global const uchar* in, float scale) {
  int i = get_global_id(0);
  out[i] = in[(int)(i * scale + 0.5f)];
}
kernel void far(global float* out, global const float* in, global const int* at, int pitch) {
  int i = get_global_id(0);
  out[i] = in[at[i]] + in[i * pitch] + in[at[i] < 5 ? 100 : 200];
}
kernel void unzip(global float* out, global const float* in) {
  int i = get_local_id(0);
  out[get_group_id(0) * 256 + (i & 1) * 128 + (i >> 1)] = in[get_global_id(0)];
}
kernel void short_index(global float* out, global const float* in, short first) {
  short i = get_global_id(0) + first;
  out[get_global_id(0)] = in[i];
}
kernel void outer(global float* out, global const float4* a, global const float2* b) {
  float4 x = a[get_local_id(0)];
  float2 y = b[get_local_id(1)];
  out[get_local_id(1) * 8 + get_local_id(0)] = x.x * y.x + x.y * y.y + x.z * x.w;
}
kernel void blocks(global float4* out, global const float* in, int count) {
  int lane = get_local_id(0);
  global const float* next = in + lane / 4 * 40 + lane % 4 * 4;
  float4 sum = 0;
  for (int block = lane / 4; block < count; block += 4, next += 160) sum += vload4(0, next);
  out[get_global_id(0)] = sum;
}
