// Lanes that add to one address issue one atomic, and local atomics take no lock.
// RUN GLOBAL --kernel=count --local=64 --width=16
// GLOBAL-COUNT-1: atomicrmw add
// GLOBAL-NOT: atomicrmw
// RUN LOCAL --kernel=bins --local=64 --asm
// LOCAL: weft.entry
// LOCAL-NOT: {{^[[:space:]]lock}}
// A kernel that spins does not run in lockstep.
// RUN SPIN --kernel=spin --until=plan
// SPIN: packet: scalar
kernel void count(global int* total) { atomic_add(total, get_local_id(0)); }
kernel void bins(global const uchar* in, global int* out, local int* own) {
  out[get_global_id(0)] = atomic_inc(&own[in[get_global_id(0)]]);
}
kernel void spin(volatile global int* lock, global int* total) {
  while (atomic_cmpxchg(lock, 0, 1) != 0) {}
  *total += 1;
  atomic_xchg(lock, 0);
}
// Lanes that exchange at one address pass their values along, and issue one atomic.
// RUN SWAP --kernel=swap --local=64 --width=16
// SWAP-COUNT-1: atomicrmw xchg
// SWAP-NOT: atomicrmw
kernel void swap(global int* last, global int* before) {
  before[get_global_id(0)] = atomic_xchg(last, get_local_id(0));
}
// A loop that only retries on what it has read waits for no one, so its kernel is widened.
// RUN RETRY --kernel=retry --until=plan
// RETRY: packet: 1x
// RETRY: define {{.*}} @__weft_serial
// One that expects something else may be taking a lock.
// RUN TAKE --kernel=take --until=plan
// TAKE: packet: scalar
kernel void retry(volatile global int* total, global const float* in) {
  float value = exp(in[get_global_id(0)]);
  int old;
  do old = *total;
  while (atomic_cmpxchg(total, old, as_int(as_float(old) * value)) != old);
}
kernel void take(volatile global int* lock, global float* total) {
  int free;
  do free = *lock & ~1;
  while (atomic_cmpxchg(lock, free, free | 1) != free);
  *total += exp((float)get_global_id(0));
  atomic_and(lock, ~1);
}
// One that only adds is one update, however often it is unrolled.
// RUN ADD --kernel=add_floats --local=64 --until=plan
// ADD-NOT: cmpxchg
// ADD: atomicrmw fadd
// ADD-NOT: cmpxchg
kernel void add_floats(local int* bins, global const int* at, global const float* in) {
  local int* place = bins + at[get_global_id(0)];
  float value = in[get_global_id(0)];
  int old = *place, found = atomic_cmpxchg(place, old, as_int(as_float(old) + value));
  while (found != old) {
    old = found;
    found = atomic_cmpxchg(place, old, as_int(as_float(old) + value));
  }
}
// A search that reports its finds waits for no one, and seldom finds.
// RUN SEARCH --kernel=search --until=plan
// SEARCH: packet: 1x
// SEARCH: !"branch_weights", i32 1, i32 200
kernel void search(global uint* found, global uint* count, uint wanted, uint n) {
  for (uint i = 0; i < n; i++) {
    uint x = get_global_id(0) + i;
    for (int round = 0; round < 32; round++) x = rotate(x, 7u) * 5 ^ i;
    if (x == wanted && atomic_inc(count) == 0) *found = i;
  }
}
// A flag that is set under a lock does keep its loop going.
// RUN FLAG --kernel=flag --until=plan
// FLAG: packet: scalar
kernel void flag(volatile global int* lock, global float* total, global const float* in, int n) {
  for (int i = 0; i < n;) {
    float value = exp(in[i] + get_global_id(0));
    if (atomic_xchg(lock, 1) == 0) {
      *total += value;
      i++;
      atomic_xchg(lock, 0);
    }
  }
}
// A loop that passes a barrier on every trip keeps no work-item of its group from running.
// RUN ROUNDS --kernel=rounds --until=plan
// ROUNDS: packet: 1x
// ROUNDS-NOT: yield
kernel void rounds(global float* a) {
  volatile local int changed;
  int seen;
  do {
    changed = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    if ((a[get_global_id(0)] = sqrt(a[get_global_id(0)])) > 2) atomic_inc(&changed);
    barrier(CLK_LOCAL_MEM_FENCE);
    seen = changed;
    barrier(CLK_LOCAL_MEM_FENCE);
  } while (seen);
}

// A plain count in local memory takes no gather and no scatter either.
// RUN COUNT --kernel=own_bins --cpu=avx512 --local=64 --width=16
// COUNT: define
// COUNT-NOT: {{masked.gather|masked.scatter}}
kernel void own_bins(global const uint* in, local uint* bins, global uint* out) {
  for (int i = 0; i < 256; i++) bins[get_local_id(0) * 256 + in[i * 64 + get_local_id(0)]]++;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[get_global_id(0)] = bins[get_local_id(0)];
}
