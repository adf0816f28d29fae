// Work-group collectives, each with one barrier.
//
// Between two barriers the sub-groups of a group run one after another, in order. So each can take
// over a running value from the one before, add its own part, and hand it on.

#include "primitives.h"

void __weft_barrier(void);
local void* __weft_group_slots(void);

// The result has a slot of its own, which only the last sub-group writes: early sub-groups start
// the next collective while later ones have still to read the result of this one.
enum Slot { RUNNING, RESULT };
#define SLOT(T, slot) (*(local T*)((local ulong*)__weft_group_slots() + (slot)))

#define FOR_GROUP_INTEGERS(F, ...) \
  F(int, ##__VA_ARGS__) F(uint, ##__VA_ARGS__) F(long, ##__VA_ARGS__) F(ulong, ##__VA_ARGS__)
#define FOR_GROUP_TYPES(F, ...) FOR_GROUP_INTEGERS(F, ##__VA_ARGS__) FOR_FLOATS(F, ##__VA_ARGS__)

// Signed integers wrap, as they do within a sub-group.
#define INTEGER_OPERATORS(T)                                    \
  HELPER T combine_add(T a, T b) { return (UNSIGNED(T))a + b; } \
  HELPER T combine_min(T a, T b) { return min(a, b); }          \
  HELPER T combine_max(T a, T b) { return max(a, b); }
FOR_GROUP_INTEGERS(INTEGER_OPERATORS)

#define FLOAT_OPERATORS(T)                                                      \
  HELPER T combine_add(T a, T b) { return a + b; }                              \
  HELPER T combine_min(T a, T b) { return __builtin_elementwise_minnum(a, b); } \
  HELPER T combine_max(T a, T b) { return __builtin_elementwise_maxnum(a, b); }
FOR_FLOATS(FLOAT_OPERATORS)

// A load from one address looks the same for the whole group. The broadcast, which costs nothing,
// tells the compiler that this one is the same only within a sub-group.
#define RUNNING_VALUE(T) lanesBroadcast(SLOT(T, RUNNING), 0u)

// finish() returns what the last sub-group made of the running value. A scan hands on the value of
// lane 15, which only the last sub-group can lack.
#define HAND_ON(T)                                                                        \
  HELPER void handOnLastLane(T value) {                                                   \
    SLOT(T, RUNNING) = lanesBroadcast(value, SUB_GROUP_SIZE - 1u);                        \
    __weft_barrier();                                                                     \
  }                                                                                       \
  HELPER T finish(T running) {                                                            \
    SLOT(T, get_sub_group_id() + 1 == get_num_sub_groups() ? RESULT : RUNNING) = running; \
    __weft_barrier();                                                                     \
    return SLOT(T, RESULT);                                                               \
  }
FOR_GROUP_TYPES(HAND_ON)

#define BROADCASTS(T)                                                         \
  BUILTIN T work_group_broadcast(T value, size_t id) {                        \
    const T own = lanesBroadcast(value, (uint)id);                            \
    const T earlier = RUNNING_VALUE(T);                                       \
    return finish(get_sub_group_id() == id / SUB_GROUP_SIZE ? own : earlier); \
  }                                                                           \
  BUILTIN T work_group_broadcast(T value, size_t x, size_t y) {               \
    return work_group_broadcast(value, y * get_local_size(0) + x);            \
  }                                                                           \
  BUILTIN T work_group_broadcast(T value, size_t x, size_t y, size_t z) {     \
    return work_group_broadcast(value, x, z * get_local_size(1) + y);         \
  }
FOR_GROUP_TYPES(BROADCASTS)

#define FOLDS(T, op)                                                    \
  HELPER T afterEarlier_##op(T own) {                                   \
    const T both = combine_##op(RUNNING_VALUE(T), own);                 \
    return get_sub_group_id() == 0 ? own : both;                        \
  }                                                                     \
  BUILTIN T work_group_reduce_##op(T value) {                           \
    return finish(afterEarlier_##op(lanesReduce_##op(value)));          \
  }                                                                     \
  BUILTIN T work_group_scan_inclusive_##op(T value) {                   \
    const T result = afterEarlier_##op(lanesScanInclusive_##op(value)); \
    handOnLastLane(result);                                             \
    return result;                                                      \
  }                                                                     \
  BUILTIN T work_group_scan_exclusive_##op(T value) {                   \
    const T result = afterEarlier_##op(lanesScanExclusive_##op(value)); \
    handOnLastLane(combine_##op(result, value));                        \
    return result;                                                      \
  }
FOR_GROUP_TYPES(FOLDS, add)
FOR_GROUP_TYPES(FOLDS, min)
FOR_GROUP_TYPES(FOLDS, max)

BUILTIN int work_group_any(int predicate) {
  return finish(afterEarlier_max(lanesBallot(predicate))) != 0;
}

BUILTIN int work_group_all(int predicate) { return !work_group_any(!predicate); }
