// The first plan gets cheaper as a kernel grows. Each size is a count of statements.
// RUN SMALL --kernel=divisions --options=-DTIMES=X16 --until=plan
// SMALL: packet: 1x{{[0-9]+}} along dimension 0, split{{(, masked)?$}}
// RUN LARGE --kernel=divisions --options=-DTIMES=X1024 --until=plan
// LARGE: packet: scalar{{$}}
// RUN HUGE --kernel=divisions --options=-DTIMES=X4096 --until=plan
// HUGE: packet: scalar, low effort
// Sub-groups keep their packet, so only the effort can give way.
// RUN SUBGROUPS --kernel=sub_groups --options=-DTIMES=X256 --until=plan
// SUBGROUPS: packet: 1x16 along dimension 0, split, masked, low effort
// No region holds more than a few of a chain of conditional barriers, even after a return.
// RUN CUTS --kernel=after_return --options=-DTIMES=X16 --until=split-barriers
// CUTS: @region33(
// With a wait, they become stops of one coroutine.
// RUN STOPS --kernel=after_wait --options=-DTIMES=X16 --until=split-barriers
// STOPS: @region0(
// STOPS-NOT: @region1(
// Hundreds of loops go without ScalarEvolution, and still get a plan.
// RUN LOOPS --kernel=loops --options=-DTIMES=X1024 --until=plan
// LOOPS: packet: scalar, low effort
#define X4(s) s s s s
#define X16(s) X4(X4(s))
#define X256(s) X16(X16(s))
#define X1024(s) X4(X256(s))
#define X4096(s) X4(X1024(s))
#define DIVISIONS TIMES(y += x / (y | 1); x = x * 3 + y;)
#define BARRIERS                    \
  local uint ring[64];              \
  uint id = get_local_id(0);        \
  uint x = id;                      \
  TIMES(if ((n = n * 5 + 1) & 64) { \
    ring[id] = x;                   \
    barrier(CLK_LOCAL_MEM_FENCE);   \
    x += ring[63 - id];             \
    barrier(CLK_LOCAL_MEM_FENCE);   \
  })                                \
  a[id] = x;

kernel void divisions(global uint* a) {
  uint x = a[get_global_id(0)], y = 1;
  DIVISIONS
  a[get_global_id(0)] = y;
}
kernel void sub_groups(global uint* a) {
  uint x = a[get_global_id(0)], y = 1;
  DIVISIONS
  a[get_global_id(0)] = sub_group_reduce_add(y);
}
kernel void loops(global uint* a, uint n) {
  uint i = get_global_id(0), y = i;
  TIMES(for (uint j = y & 3; j < n; j++) y = y * 3 + a[i + j];)
  a[i] = y;
}
kernel void after_return(global uint* a, uint n) {
  if (get_global_id(0) >= n) return;
  BARRIERS
}
kernel void after_wait(global uint* a, uint n) {
  while (atomic_or(a + 64, 0)) {}
  BARRIERS
}
