// cl_khr_work_group_uniform_arithmetic: products and bit operations across a work-group.

#include "group_folds.h"

#define PRODUCTS(T) FOLDS(T, mul)
FOR_GROUP_TYPES(PRODUCTS)

#define BITWISE(T) FOLDS(T, and) FOLDS(T, or) FOLDS(T, xor)
FOR_GROUP_INTEGERS(BITWISE)

// The identity of a bitwise `and` is all ones, so the result is cut back to one bit.
#define LOGICAL(T, kind, op)                                \
  BUILTIN T work_group_##kind##_logical_##op(T predicate) { \
    return group_##kind##_##op(predicate != 0) & 1;         \
  }
FOR_KINDS(LOGICAL, int, and)
FOR_KINDS(LOGICAL, int, or)
FOR_KINDS(LOGICAL, int, xor)
