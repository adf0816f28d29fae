// What the cost model makes of typical kernels.
// RUN TILE --kernel=product --global=512,512 --until=plan
// TILE: packet: {{2x32|4x16}} along dimension 0
// RUN SECOND --kernel=rows_first --global=512,512 --until=plan
// SECOND: packet: {{.*}} along dimension 1
// RUN CHAIN --kernel=chain --until=plan
// CHAIN: packet: 1x{{32|64}} along
// RUN CHAIN512 --kernel=chain --cpu=avx512 --until=plan
// CHAIN512: packet: 1x128 along
// RUN WIDE --kernel=own_vectors --until=plan
// WIDE: packet: {{scalar|1x[24] along dimension 0, side by side}}
// RUN SPARSE --kernel=sparse --until=plan
// SPARSE: packet: scalar
// RUN RUNS --kernel=own_runs
// RUNS: packet: scalar, with vector loops
// RUNS: load <8 x float>
// RUN BYTES --kernel=bytes --until=plan
// BYTES: packet: 1x{{32|64|128}} along
kernel void product(global float* c, global const float* a, global const float* b, int n) {
  int x = get_global_id(0), y = get_global_id(1);
  float sum = 0;
  for (int k = 0; k < n; k++) sum += a[y * n + k] * b[k * n + x];
  c[y * n + x] = sum;
}
kernel void rows_first(global float* out, global const float* in, int n) {
  int i = get_global_id(0) * n + get_global_id(1);
  out[i] = in[i] + 1;
}
kernel void chain(global float* a, int n) {
  float x = a[get_global_id(0)];
  for (int i = 0; i < n; i++) x = fma(x, x, 0.5f);
  a[get_global_id(0)] = x;
}
kernel void own_vectors(global float16* a, int n) {
  float16 x = a[get_global_id(0)], y = x + 1, z = x + 2;
  for (int i = 0; i < n; i++) x = fma(x, y, z), y = fma(y, z, x), z = fma(z, x, y);
  a[get_global_id(0)] = z;
}
kernel void sparse(global float* y, global const int* start, global const int* column,
                   global const float* value, global const float* x) {
  int row = get_global_id(0);
  float sum = 0;
  for (int j = start[row]; j < start[row + 1]; j++) sum += value[j] * x[column[j]];
  y[row] = sum;
}
kernel void own_runs(global float* a, int n) {
  for (int i = 0; i < n; i++) a[get_global_id(0) * n + i] += 1;
}
kernel void bytes(global uchar* a, global const uchar* b) {
  a[get_global_id(0)] = max(a[get_global_id(0)], b[get_global_id(0)]);
}
// A launch of one or two work-items has no use for lanes.
// RUN TINY --kernel=chain --global=2 --until=plan
// TINY: packet: scalar
// Three bytes to an item are far slower under a mask, so such a kernel keeps its fast form.
// RUN TRIPLES --kernel=triples --global=1920,1080 --until=plan
// TRIPLES: packet: {{.*}} split{{$}}
kernel void triples(global uchar* out, global const uchar* in, int w) {
  int i = get_global_id(1) * w + get_global_id(0);
  out[i] = (in[3 * i] * 3 + in[3 * i + 1] * 4 + in[3 * i + 2]) >> 3;
}
// Pointers that walk share their loads between rows as indices do.
// RUN WALK --kernel=walking_product --global=512,512 --until=plan
// WALK: packet: {{2x32|4x16}} along dimension 0
kernel void walking_product(global float* c, global const float* a, global const float* b, int n) {
  int x = get_global_id(0), y = get_global_id(1);
  float sum = 0;
  a += y * n, b += x;
  for (int k = 0; k < n; k++, a++, b += n) sum += *a * *b;
  c[y * n + x] = sum;
}

// A short range of long loops gets one masked form, since a narrow fallback would take most of the
// time. Rows that share their loads in a loop keep a form without masks.
// RUN SHORT --kernel=later_columns --cpu=avx512 --global=512 --plans 2>&1
// SHORT: proposed: 1x{{.*}}, masked
// RUN SHARED --kernel=unguarded_product --cpu=avx512 --global=528,528 --plans 2>&1
// SHARED: proposed: {{[48]x[^m]*dimension[^m]*$}}
kernel void later_columns(global float* a, global const float* q, int k, int n) {
  int column = get_global_id(0);
  if (column <= k || column >= n) return;
  float sum = 0;
  for (int row = 0; row < n; row++) sum += q[row * n + k] * a[row * n + column];
  for (int row = 0; row < n; row++) a[row * n + column] -= q[row * n + k] * sum;
}
kernel void unguarded_product(global float* c, global const float* a, global const float* b, int n) {
  int x = get_global_id(0), y = get_global_id(1);
  float sum = 0;
  for (int k = 0; k < n; k++) sum += a[y * n + k] * b[k * n + x];
  c[y * n + x] = sum;
}

// Rows under different masks still load what they share only once.
// RUN ONCE --kernel=add_row --cpu=avx512 --width=4x16 --global=64,64 --until=vectorize
// ONCE: call <16 x float> @llvm.masked.load.v16f32.p1
// ONCE-NOT: call <16 x float> @llvm.masked.load
// ONCE: @llvm.masked.store.v16f32
kernel void add_row(global float* out, global const float* row, global const int* wanted) {
  int x = get_global_id(0), i = get_global_id(1) * 100 + x;
  if (wanted[i]) out[i] = row[x];
}

// A very wide packet that takes long to compile is left to the tuner.
// RUN COSTLY --kernel=powers --cpu=avx512 --global=512,16 --local=16,16 --until=plan
// COSTLY: packet: {{[12]}}x16
kernel void powers(global float* out, local float* weights, int n) {
  float u = get_global_id(1) * 0.01f, v = get_global_id(0) * 0.01f, sum = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      float weight = weights[i];
      for (int k = 0; k < n; k++) weight = weight / (k + j) + 1;
#pragma unroll
      for (int k = 0; k < 20; k++) sum += weight * pow(k % 2 ? u : v, (float)(i + j + k));
    }
  out[get_global_id(1) * 512 + get_global_id(0)] = sum;
}

// A short range of one dimension has no second row for a packet to take.
// RUN FEW --kernel=own_cells --cpu=avx2 --global=15 --plans 2>&1
// FEW-NOT: 2x4
// FEW: proposed:
// FEW-NOT: 2x4
kernel void own_cells(global float* a, int n) {
  global float* own = a + get_global_id(0) * 1000;
  for (int i = 1; i < n; i++) own[i] += own[i - 1];
}
