// Clamped, wrapped and divided indices are guessed to be contiguous, or uniform.
// RUN CLAMP --kernel=clamped --width=32
// CLAMP: {{ }}load <32 x float>
// CLAMP-NOT: masked.gather.v32
// RUN WRAP --kernel=wrapped --width=32
// WRAP: {{ }}load <32 x float>
// WRAP-NOT: masked.gather.v32
// RUN DIVIDE --kernel=divided --width=32
// DIVIDE-NOT: {{sdiv|masked.gather.v32}}
// DIVIDE: load float
// DIVIDE-NOT: {{sdiv|masked.gather.v32}}
kernel void clamped(global float* out, global const float* in, int n) {
  int i = get_global_id(0);
  out[i] = in[clamp(i - 2, 0, n - 1)];
}
kernel void wrapped(global float* out, global const float* in, int n) {
  int i = get_global_id(0);
  out[i] = in[(i + 1) % n];
}
kernel void divided(global float* out, global const float* in, int n) {
  int i = get_global_id(0);
  out[i] = in[i / n];
}
// So is one that is mirrored at the edges, by selects or by a loop.
// RUN MIRROR --kernel=mirrored --width=32
// MIRROR: {{ }}load <32 x float>
// MIRROR-NOT: masked.gather.v32
// RUN BORDER --kernel=bordered --width=32
// BORDER: {{ }}load <32 x float>
// BORDER-NOT: masked.gather.v32
// So does a row's number, in a packet of several rows.
// RUN ROWS --kernel=borderedRows --global=256,256 --width=4x8
// ROWS-COUNT-4: {{ }}load <8 x float>, ptr addrspace(1)
kernel void borderedRows(global float* out, global const float* in, int n) {
  int x = get_global_id(0), y = get_global_id(1) - 2;
  while (y < 0 || y >= n) y = y < 0 ? -y : 2 * n - 2 - y;
  out[get_global_id(1) * n + x] = in[y * n + x];
}
kernel void mirrored(global float* out, global const float* in, int n) {
  int i = get_global_id(0), x = abs(i - 2);
  out[i] = in[min(x, 2 * n - x)];
}
kernel void bordered(global float* out, global const float* in, int n) {
  int i = get_global_id(0), x = i - 2;
  while (x < 0 || x >= n) x = x < 0 ? -x : 2 * n - 2 - x;
  out[i] = in[x];
}
