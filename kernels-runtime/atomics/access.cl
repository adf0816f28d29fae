// The C11 atomic functions that load, store and exchange, and the flags. They treat a
// floating-point value as the integer with the same bits.
#include "forms.h"

// Any order but the relaxed one is taken as the strongest, and a weak exchange as a strong one.
#define COMPARE_EXCHANGE(T, name)                                                                \
  BUILTIN bool name##_explicit(volatile atomic_##T* p, T* expected, T desired,                   \
                               memory_order success, memory_order failure) {                     \
    SIGNED(T)* bits = (SIGNED(T)*)p;                                                             \
    const SIGNED(T) wanted = AS(SIGNED(T), *expected);                                           \
    SIGNED(T) found = wanted;                                                                    \
    if (success == memory_order_relaxed && failure == memory_order_relaxed)                      \
      __atomic_compare_exchange_n(bits, &found, AS(SIGNED(T), desired), false, __ATOMIC_RELAXED, \
                                  __ATOMIC_RELAXED);                                             \
    else                                                                                         \
      found = __sync_val_compare_and_swap(bits, wanted, AS(SIGNED(T), desired));                 \
    if (found != wanted) *expected = AS(T, found);                                               \
    return found == wanted;                                                                      \
  }                                                                                              \
  BUILTIN bool name##_explicit(volatile atomic_##T* p, T* expected, T desired,                   \
                               memory_order success, memory_order failure, memory_scope scope) { \
    return name##_explicit(p, expected, desired, success, failure);                              \
  }                                                                                              \
  BUILTIN bool name(volatile atomic_##T* p, T* expected, T desired) {                            \
    return name##_explicit(p, expected, desired, memory_order_seq_cst, memory_order_seq_cst);    \
  }

#define ACCESSES(T)                                                                           \
  BUILTIN void atomic_init(volatile atomic_##T* p, T value) { *(T*)p = value; }               \
  ATOMIC_FORMS(T, atomic_load, (volatile atomic_##T * p),                                     \
               return AS(T, __atomic_load_n((SIGNED(T)*)p, order)))                           \
  ATOMIC_FORMS(void, atomic_store, (volatile atomic_##T * p, T value),                        \
               __atomic_store_n((SIGNED(T)*)p, AS(SIGNED(T), value), order))                  \
  ATOMIC_FORMS(T, atomic_exchange, (volatile atomic_##T * p, T value),                        \
               return AS(T, __atomic_exchange_n((SIGNED(T)*)p, AS(SIGNED(T), value), order))) \
  COMPARE_EXCHANGE(T, atomic_compare_exchange_strong)                                         \
  COMPARE_EXCHANGE(T, atomic_compare_exchange_weak)
ACCESSES(int)
ACCESSES(uint)
ACCESSES(long)
ACCESSES(ulong)
FOR_FLOATS(ACCESSES)

ATOMIC_FORMS(bool, atomic_flag_test_and_set, (volatile atomic_flag * p),
             return __atomic_exchange_n((int*)p, 1, order))
ATOMIC_FORMS(void, atomic_flag_clear, (volatile atomic_flag * p),
             __atomic_store_n((int*)p, 0, order))
