// Reductions and scans across a sub-group, its active work-items, or clusters of them.

#include "primitives.h"

#define FOLDS(prefix, T, op)                                                                 \
  BUILTIN T prefix##_reduce_##op(T value) { return lanesReduce_##op(value); }                \
  BUILTIN T prefix##_scan_inclusive_##op(T value) { return lanesScanInclusive_##op(value); } \
  BUILTIN T prefix##_scan_exclusive_##op(T value) { return lanesScanExclusive_##op(value); }

#define UNIFORM(T) FOLDS(sub_group, T, add) FOLDS(sub_group, T, min) FOLDS(sub_group, T, max)
FOR_SCALARS(UNIFORM)

#define NON_UNIFORM(T, op)                                               \
  FOLDS(sub_group_non_uniform, T, op)                                    \
  BUILTIN T sub_group_clustered_reduce_##op(T value, uint clusterSize) { \
    return lanesReduceClusters_##op(value, clusterSize);                 \
  }
FOR_SCALARS(FOR_ARITHMETIC_OF, NON_UNIFORM)
FOR_INTEGERS(FOR_BITWISE_OF, NON_UNIFORM)

// The identity of a bitwise `and` is all ones, so an exclusive scan is cut back to one bit.
#define LOGICAL(T, op)                                                               \
  BUILTIN T sub_group_non_uniform_reduce_logical_##op(T predicate) {                 \
    return lanesReduce_##op(predicate != 0);                                         \
  }                                                                                  \
  BUILTIN T sub_group_non_uniform_scan_inclusive_logical_##op(T predicate) {         \
    return lanesScanInclusive_##op(predicate != 0);                                  \
  }                                                                                  \
  BUILTIN T sub_group_non_uniform_scan_exclusive_logical_##op(T predicate) {         \
    return lanesScanExclusive_##op(predicate != 0) & 1;                              \
  }                                                                                  \
  BUILTIN T sub_group_clustered_reduce_logical_##op(T predicate, uint clusterSize) { \
    return lanesReduceClusters_##op(predicate != 0, clusterSize);                    \
  }
FOR_BITWISE_OF(int, LOGICAL)
