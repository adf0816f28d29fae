// The atomic functions of OpenCL C 1.x, and the atom_ forms of its extensions.
//
// They need not order other accesses, but programs build locks from the two that exchange, so those
// do. Dropping `volatile` leaves the compiler free to combine the operations of neighbouring lanes.

#define UPDATE(T, prefix, op)                                   \
  BUILTIN T prefix##op(volatile T* p, T value) {                \
    return __atomic_fetch_##op((T*)p, value, __ATOMIC_RELAXED); \
  }

#define LEGACY_ATOMICS(T, prefix)                                       \
  UPDATE(T, prefix, add)                                                \
  UPDATE(T, prefix, sub)                                                \
  UPDATE(T, prefix, min)                                                \
  UPDATE(T, prefix, max)                                                \
  UPDATE(T, prefix, and)                                                \
  UPDATE(T, prefix, or)                                                 \
  UPDATE(T, prefix, xor)                                                \
  BUILTIN T prefix##inc(volatile T* p) { return prefix##add(p, (T)1); } \
  BUILTIN T prefix##dec(volatile T* p) { return prefix##sub(p, (T)1); } \
  BUILTIN T prefix##xchg(volatile T* p, T value) {                      \
    return __atomic_exchange_n((T*)p, value, __ATOMIC_SEQ_CST);         \
  }                                                                     \
  BUILTIN T prefix##cmpxchg(volatile T* p, T expected, T value) {       \
    return __sync_val_compare_and_swap((T*)p, expected, value);         \
  }
LEGACY_ATOMICS(int, atomic_)
LEGACY_ATOMICS(uint, atomic_)
LEGACY_ATOMICS(int, atom_)
LEGACY_ATOMICS(uint, atom_)
LEGACY_ATOMICS(long, atom_)
LEGACY_ATOMICS(ulong, atom_)

BUILTIN float atomic_xchg(volatile float* p, float value) {
  return as_float(atomic_xchg((volatile int*)p, as_int(value)));
}
