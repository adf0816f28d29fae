// Of what crosses a barrier, only loaded data is kept for each work-item.
// RUN STATE --kernel=carry --local=64 --until=split-barriers
// STATE-LABEL: define {{.*}} @region0
// STATE-COUNT-1: store float {{.*}} addrspace(5)
// STATE-NOT: store {{.*}} addrspace(5)
// A region guarded by id < n notes n, where its loop over packets ends.
// RUN BOUND --kernel=halve --local=256 --until=bound-packets
// BOUND-LABEL: define {{.*}} @region1
// BOUND: call i32 @llvm.umin.i32
// BOUND: store i32
// One thread owns local memory, so a store under a mask is a blend.
// RUN BLEND --kernel=halve --local=256 --asm
// BLEND-NOT: maskmov{{.*}}, {{-?[0-9]*}}(
// BLEND: vblendvps
// BLEND-NOT: maskmov{{.*}}, {{-?[0-9]*}}(
kernel void carry(global float* a, local float* shared, int n) {
  int id = get_local_id(0), far = id * n + 3;
  float own = a[far];
  shared[id] = own;
  barrier(CLK_LOCAL_MEM_FENCE);
  a[far] = own + shared[63 - id];
}
kernel void halve(global float* sums, local float* part) {
  uint id = get_local_id(0);
  part[id] = id;
  for (uint n = get_local_size(0) / 2; n > 0; n /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (id < n) part[id] += part[id + n];
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  sums[get_group_id(0)] = part[0];
}
// What the whole group reads from one address is kept once, unless a work-item may overwrite it.
// RUN STEADY --kernel=steady --local=64 --until=split-barriers
// STEADY-LABEL: define {{.*}} @region0
// STEADY-NOT: store {{.*}} addrspace(5)
// RUN OWNED --kernel=owned --local=64 --until=split-barriers
// OWNED-LABEL: define {{.*}} @region0
// OWNED: store i32 {{.*}} addrspace(5)
#define READ_AND_WRITE(written)             \
  int seen = from[0];                       \
  if (get_local_id(0) == 0) written[0] = 1; \
  barrier(CLK_GLOBAL_MEM_FENCE);            \
  if (get_local_id(0) == 0) to[1] = seen
kernel void steady(global int* from, global int* to) { READ_AND_WRITE(to); }
kernel void owned(global int* from, global int* to) { READ_AND_WRITE(from); }
