// An index i ^ k is a contiguous access and a permutation.
// RUN CHECK --local=256 --asm
// CHECK-NOT: gather
// CHECK: vperm{{d|ps}}
// CHECK-NOT: gather
kernel void exchange(global uint* out, uint k) {
  local uint keys[256];
  uint id = get_local_id(0);
  keys[id] = out[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  out[get_global_id(0)] = min(keys[id], keys[id ^ k]);
}
