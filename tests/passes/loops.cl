// A loop with the same trips in every lane needs no mask, even if its bounds differ.
// RUN WINDOW --kernel=window --local=64 --width=16
// WINDOW-NOT: {{masked|bitcast <.* x i1>}}
// WINDOW: {{ }}load <16 x float>
// WINDOW-NOT: {{masked|bitcast <.* x i1>}}
// One whose lanes leave at different times runs unmasked until the first does.
// RUN STRIDE --kernel=grid_stride --local=64 --width=16
// STRIDE: {{ }}load <16 x float>
// STRIDE: @llvm.masked.load
kernel void window(global float* out, global const float* in, int radius) {
  int x = get_group_id(0) * 64 + get_local_id(0);
  float sum = 0;
  for (int u = x - radius; u <= x + radius; u++) sum += in[u];
  out[x] = sum;
}
kernel void grid_stride(global float* a, int n) {
  for (int i = get_group_id(0) * 64 + get_local_id(0); i < n; i += get_global_size(0)) a[i] *= 3;
}

// A loop over at most one row is no loop.
// RUN ONCE --kernel=one_row --global=512,512 --until=simplify
// ONCE: define
// ONCE-NOT: phi
kernel void one_row(global float* a, int rows, int pitch) {
  int first = get_global_id(1), index = first * pitch + get_global_id(0);
  for (int y = first, end = min(rows, first + 1); y < end; y++, index += pitch) a[index] *= 3;
}
