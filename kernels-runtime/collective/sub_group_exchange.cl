// Moving values between the work-items of a sub-group: broadcasts, shuffles and rotations, and the
// barrier for doing so through memory.

#include "primitives.h"

BUILTIN void sub_group_barrier(cl_mem_fence_flags flags) { lanesBarrier(); }

BUILTIN void sub_group_barrier(cl_mem_fence_flags flags, memory_scope scope) {
  atomic_work_item_fence(flags, memory_order_acq_rel, scope);
  lanesBarrier();
}

HELPER uint rotatedLane(int delta, uint clusterSize) {
  const uint lane = get_sub_group_local_id();
  return (lane & -clusterSize) | ((lane + delta) & (clusterSize - 1));
}

#define EXCHANGES(T)                                                                          \
  BUILTIN T sub_group_broadcast(T value, uint index) { return lanesBroadcast(value, index); } \
  BUILTIN T sub_group_non_uniform_broadcast(T value, uint index) {                            \
    return lanesBroadcast(value, index);                                                      \
  }                                                                                           \
  BUILTIN T sub_group_broadcast_first(T value) {                                              \
    return lanesBroadcast(value, get_sub_group_local_id());                                   \
  }                                                                                           \
  BUILTIN T sub_group_shuffle(T value, uint index) { return lanesShuffle(value, index); }     \
  BUILTIN T sub_group_shuffle_xor(T value, uint mask) {                                       \
    return lanesShuffle(value, get_sub_group_local_id() ^ mask);                              \
  }                                                                                           \
  BUILTIN T sub_group_shuffle_up(T value, uint delta) {                                       \
    return lanesShuffle(value, get_sub_group_local_id() - delta);                             \
  }                                                                                           \
  BUILTIN T sub_group_shuffle_down(T value, uint delta) {                                     \
    return lanesShuffle(value, get_sub_group_local_id() + delta);                             \
  }                                                                                           \
  BUILTIN T sub_group_rotate(T value, int delta) {                                            \
    return lanesShuffle(value, rotatedLane(delta, get_max_sub_group_size()));                 \
  }                                                                                           \
  BUILTIN T sub_group_clustered_rotate(T value, int delta, uint clusterSize) {                \
    return lanesShuffle(value, rotatedLane(delta, clusterSize));                              \
  }
FOR_SCALARS(EXCHANGES)
