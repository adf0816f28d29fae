// A work-item's own loop takes fields out of whole vectors.
// RUN FIELDS --kernel=fields --global=2 --cpu=avx512
// FIELDS: packet: scalar, with vector loops
// FIELDS-NOT: gather
// FIELDS: fdiv <16 x float>
kernel void fields(global float* out, global const float* cells, int n) {
  for (int i = get_global_id(0) * n; i < (get_global_id(0) + 1) * n; ++i)
    out[i] = cells[3 * i] / (cells[3 * i + 1] + cells[3 * i + 2]);
}

// Where the trips depend on each other, alike statements are packed.
// RUN ALIKE --kernel=alike --global=2
// ALIKE: packet: scalar, packed
// ALIKE: fmul <4 x double>
kernel void alike(global double (*rows)[4], int n) {
  rows += get_global_id(0) * n;
  for (int i = 1; i < n; ++i)
    for (int m = 0; m < 4; ++m) rows[i][m] = (rows[i][m] - rows[i - 1][m]) * rows[i][m];
}

// An unsigned index counts in 64 bits, unless a buffer is so large that it could wrap.
// RUN WIDE --kernel=unsigned_index --global=2 --until=improve-scalar-code
// WIDE: phi float
// WIDE-NOT: zext
// WIDE: fadd
// RUN LARGE --kernel=unsigned_index --global=2 --until=improve-scalar-code --large-buffers
// LARGE: phi float
// LARGE: zext i32
// LARGE: fadd
kernel void unsigned_index(global float* row, uint first, uint n) {
  float total = 0;
  for (uint i = 0; i < n; ++i) total += row[first + i];
  row[0] = total;
}

// The first id leads from plane to plane, so the second changes faster.
// RUN ORDER --kernel=planes --global=64,64 --width=1 --until=plan
// ORDER: packet: scalar along dimension 1
kernel void planes(global float* grid, int width, int height) {
  const int z = get_global_id(0), y = get_global_id(1);
  for (int x = 0; x < width; ++x) grid[(z * height + y) * width + x] *= 2;
}

// A test that no trip changes leaves the loop.
// RUN GUARDED --kernel=guarded --global=2
// GUARDED-NOT: masked.store
// GUARDED: store <8 x i32>
kernel void guarded(global int* rows, int count, int n) {
  const int row = get_global_id(0);
  for (int i = 0; i < n; ++i)
    if (row < count) rows[row * n + i] = i;
}

// A loop's bounds may come from memory, and it may go backwards under a condition.
// RUN SHIFT --kernel=shift --global=2 --cpu=avx512
// SHIFT: masked.store
kernel void shift(global int* row, global const int* bounds) {
  const int first = bounds[2 * get_global_id(0)], last = bounds[2 * get_global_id(0) + 1];
  for (int i = last; i >= first; --i)
    if (row[i] >= 0) row[i + 1] = row[i];
}

// A request for vectors does not reorder a sum.
// RUN SUM --kernel=sum --global=2
// SUM-NOT: fadd <
// SUM: fmul <8 x float>
// SUM-NOT: fadd <
kernel void sum(global float* row, int n) {
  for (int i = 0; i < n; ++i) row[i] *= 3;
  float total = 0;
#pragma clang loop vectorize(enable)
  for (int i = 0; i < n; ++i) total += row[i];
  row[0] = total;
}

// A struct that has just been filled is copied from registers.
// RUN COPY --kernel=copy --until=simplify
// COPY: define
// COPY-NOT: {{load|call}}
// COPY: ret void
typedef struct { double east, north; } Wind;
kernel void copy(global Wind* current, global Wind* saved, double east, double north, int i) {
  current[i].east = east;
  current[i].north = north;
  saved[i] = current[i];
}

// A list that a loop seldom changes stays in memory.
// RUN LIST --kernel=best --until=simplify
// LIST: define
// LIST: phi i32
// LIST-NOT: phi float
kernel void best(global float* list, global const float* in, int n) {
#pragma unroll
  for (int place = 0; place < 16; ++place) list[place] = 0;
  for (int i = 0; i < n; ++i)
    if (in[i] > list[0]) {
#pragma unroll
      for (int place = 0; place < 15; ++place) list[place] = list[place + 1];
      list[15] = in[i];
    }
}

// A number that is only rounded by way of an int stays in its register.
// RUN ROUNDED --kernel=rounded --until=simplify
// ROUNDED-NOT: fptosi
// ROUNDED: llvm.trunc
// ROUNDED-NOT: fptosi
kernel void rounded(global double* x) { *x = (int)*x; }

// Two rows are summed at once, unless the results may be what the next row reads.
// RUN PAIR --kernel=sparse_rows --global=2
// PAIR: row.both{{.*}}:
// PAIR-COUNT-2: @llvm.fma
// PAIR-COUNT-2: @llvm.prefetch
// RUN ALONE --kernel=sparse_rows --global=2 --large-buffers
// ALONE-NOT: row.both
kernel void sparse_rows(global double* out, global const int* starts, global const int* columns,
                        global const double* values, global const double* in, int rows) {
  for (int row = get_global_id(0) * rows; row < (int)(get_global_id(0) + 1) * rows; ++row) {
    double sum = out[row];
    for (int i = starts[row]; i < starts[row + 1]; ++i) sum += values[i] * in[columns[i]];
    out[row] = sum;
  }
}

// With one row for each work-item, the tuner gets a plan that pairs those.
// RUN ITEMS --kernel=sparse_row --until=plan --plans 2>&1
// ITEMS: proposed: scalar, in pairs
kernel void sparse_row(global float* out, global const int* starts, global const int* columns,
                       global const float* values, global const float* in) {
  const int row = get_global_id(0);
  float sum = 0;
  for (int i = starts[row]; i < starts[row + 1]; ++i) sum += values[i] * in[columns[i]];
  out[row] = sum;
}

// A merge chooses by selects, since no predictor could follow it.
// RUN MERGE --kernel=merge --width=1 --until=improve-scalar-code
// MERGE: [[LESS:%.*]] = icmp slt i32
// MERGE-NOT: br
// MERGE: select i1 [[LESS]]
kernel void merge(global const int* in, global int* out, uint size) {
  uint a = get_global_id(0) * size * 2, b = a + size, aEnd = b, bEnd = b + size;
  for (uint to = a; a < aEnd && b < bEnd; to++)
    if (in[b] < in[a]) { out[to] = in[b]; b++; } else { out[to] = in[a]; a++; }
}
