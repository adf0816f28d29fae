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

// A window that is clamped at the borders has the same trips in every lane of most packets.
// RUN CLAMPED --kernel=clamped --cpu=avx512 --width=16
// CLAMPED: {{ }}load <16 x float>
kernel void clamped(global float* out, global const float* in, uint radius, uint last) {
  uint x = get_global_id(0);
  float sum = 0;
  for (uint row = 0; row < radius; row++)
    for (uint u = x < radius ? 0 : x - radius; u < min(x + radius, last); u++)
      for (uint v = 0; v < row; v++) sum += in[v * last + u];
  out[x] = sum;
}

// A loop that an index breaks out of runs unmasked too.
// RUN BREAK --kernel=look_back --cpu=avx512 --local=64 --width=16
// BREAK: {{ }}load <16 x float>
// BREAK: @llvm.masked.load
kernel void look_back(global float* out, global const float* in, int count, int step) {
  int x = get_group_id(0) * 64 + get_local_id(0);
  float sum = 0;
  for (int j = 0; j < count; j++) {
    if (x < j * step) break;
    sum += in[x - j * step];
  }
  out[x] = sum;
}

// A loop in which only one work-item waits, for another group, leaves the packet free.
// RUN LEADER --kernel=chain --local=64 --until=plan
// LEADER: packet: {{[0-9]+x[0-9]+}}
// Not if several pass its test, or if another has yet to tell someone.
// RUN SEVERAL --kernel=chain --global=64,64 --local=16,4 --until=plan
// SEVERAL: packet: scalar
// RUN SIGNAL --kernel=chain --local=64 --options=-DSIGNALS --until=plan
// SIGNAL: packet: scalar
kernel void chain(global float* a, volatile global int* flags) {
  float x = sqrt(a[get_global_id(0)]);
  barrier(CLK_GLOBAL_MEM_FENCE);
#ifdef SIGNALS
  if (get_local_id(0) == 63) flags[get_group_id(0) + 1] = 1;
#endif
  if (get_local_id(0) == 0) {
    while (!flags[get_group_id(0)]) {}
    flags[get_group_id(0) + 1] = 1;
  }
  barrier(CLK_GLOBAL_MEM_FENCE);
  a[get_global_id(0) + 1] = x;
}

// Nor does a loop spin if each way round it has a barrier of its own.
// RUN QUEUE --kernel=take_tasks --local=64 --width=16 --until=plan
// QUEUE: packet: 1x16
kernel void take_tasks(global float* a, global int* head, int count) {
  local int next;
  for (int task = get_group_id(0); task < count; task = next) {
    if (task % 3 == 0) {
      barrier(CLK_LOCAL_MEM_FENCE);
      if (get_local_id(0) == 0) next = atomic_inc(head);
      barrier(CLK_LOCAL_MEM_FENCE);
      continue;
    }
    barrier(CLK_GLOBAL_MEM_FENCE);
    if (get_local_id(0) == 0) next = atomic_add(head, 2);
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    a[task * 64 + get_local_id(0)] += 1;
  }
}
