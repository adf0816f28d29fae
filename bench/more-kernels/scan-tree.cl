// The work-efficient scan: strides that double, then halve.
// global: 262144
// local: 128
// arg: out uint 524288
// arg: in uint 524288 0 100
kernel void run(global uint* out, global const uint* in) {
  local uint t[256];
  int id = get_local_id(0), i = get_global_id(0), offset = 1;
  t[2 * id] = in[2 * i], t[2 * id + 1] = in[2 * i + 1];
  for (int d = 128; d > 0; d >>= 1, offset *= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (id < d) t[offset * (2 * id + 2) - 1] += t[offset * (2 * id + 1) - 1];
  }
  if (id == 0) t[255] = 0;
  for (int d = 1; d < 256; d *= 2) {
    offset >>= 1;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (id < d) {
      int a = offset * (2 * id + 1) - 1, b = offset * (2 * id + 2) - 1;
      uint left = t[a];
      t[a] = t[b], t[b] += left;
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  out[2 * i] = t[2 * id], out[2 * i + 1] = t[2 * id + 1];
}
