// The kernel clock. The processor's time-stamp counter serves every scope.

#define CLOCK(scope)                                                              \
  BUILTIN ulong clock_read_##scope(void) { return __builtin_readcyclecounter(); } \
  BUILTIN uint2 clock_read_hilo_##scope(void) {                                   \
    const ulong ticks = clock_read_##scope();                                     \
    return (uint2)(ticks, ticks >> 32);                                           \
  }
CLOCK(device)
CLOCK(work_group)
CLOCK(sub_group)
