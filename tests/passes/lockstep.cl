// An exchange through volatile local memory gets the packet of a warp, whatever is asked for.
// RUN WARP --kernel=exchange --local=64 --width=8
// WARP: store volatile <32 x i32>
kernel void exchange(global int* a) {
  volatile local int s[64];
  int me = get_local_id(0);
  s[me] = a[me];
  a[me] = s[me ^ 1];
}

// Counters that are shared only across barriers leave the packet free.
// RUN FREE --kernel=counters --local=64 --width=8
// FREE-NOT: <32 x
// FREE: <8 x i32>
// FREE-NOT: <32 x
kernel void counters(global int* a) {
  volatile local int total, own[64];
  int me = get_local_id(0);
  if (me == 0) total = 0;
  own[me] = a[me];
  own[me] += 1;
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_add(&total, own[63 - me]);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (me == 0) a[0] = ++total;
}
