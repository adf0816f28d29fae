// A bitonic sort in which each work-item holds one pair.
// global: 65536
// local: 128
// arg: out float 131072
// arg: in float 131072 0 1
kernel void run(global float* out, global const float* in) {
  local float keys[256];
  uint id = get_local_id(0), first = get_group_id(0) * 256 + id;
  keys[id] = in[first], keys[id + 128] = in[first + 128];
  for (uint size = 2; size <= 256; size *= 2)
    for (uint stride = size / 2; stride > 0; stride /= 2) {
      barrier(CLK_LOCAL_MEM_FENCE);
      uint at = 2 * id - (id & (stride - 1));
      float a = keys[at], b = keys[at + stride];
      if ((a > b) == ((id & size / 2) == 0)) keys[at] = b, keys[at + stride] = a;
    }
  barrier(CLK_LOCAL_MEM_FENCE);
  out[first] = keys[id], out[first + 128] = keys[id + 128];
}
