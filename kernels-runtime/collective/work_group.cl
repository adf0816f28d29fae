// Work-group collectives. Each is one reduction or scan.

#include "group_folds.h"

#define ARITHMETIC(T) FOLDS(T, add) FOLDS(T, min) FOLDS(T, max)
FOR_GROUP_TYPES(ARITHMETIC)

DECLARE(short, reduce, or)
DECLARE(int, reduce, or)
DECLARE(long, reduce, or)

BUILTIN int work_group_any(int predicate) { return group_reduce_or(predicate) != 0; }
BUILTIN int work_group_all(int predicate) { return !work_group_any(!predicate); }

#define BROADCASTS(T)                                                     \
  BUILTIN T work_group_broadcast(T value, size_t id) {                    \
    const bool isSource = (uint)get_local_linear_id() == (uint)id;        \
    const SIGNED(T) bits = isSource ? AS(SIGNED(T), value) : 0;           \
    return AS(T, group_reduce_or(bits));                                  \
  }                                                                       \
  BUILTIN T work_group_broadcast(T value, size_t x, size_t y) {           \
    return work_group_broadcast(value, y * get_local_size(0) + x);        \
  }                                                                       \
  BUILTIN T work_group_broadcast(T value, size_t x, size_t y, size_t z) { \
    return work_group_broadcast(value, x, z * get_local_size(1) + y);     \
  }
FOR_GROUP_TYPES(BROADCASTS)
