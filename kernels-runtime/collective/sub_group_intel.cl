// cl_intel_subgroups and its companions. Blocks of images are in image/blocks.cl.

#include "primitives.h"

// An index wraps round, so the same one serves for both sources.
#define SHUFFLES(T)                                                                             \
  BUILTIN T intel_sub_group_shuffle(T value, uint index) { return lanesShuffle(value, index); } \
  BUILTIN T intel_sub_group_shuffle_xor(T value, uint mask) {                                   \
    return lanesShuffle(value, get_sub_group_local_id() ^ mask);                                \
  }                                                                                             \
  BUILTIN T intel_sub_group_shuffle_down(T current, T next, uint delta) {                       \
    const uint index = get_sub_group_local_id() + delta;                                        \
    const T here = lanesShuffle(current, index), beyond = lanesShuffle(next, index);            \
    return index < get_max_sub_group_size() ? here : beyond;                                    \
  }                                                                                             \
  BUILTIN T intel_sub_group_shuffle_up(T previous, T current, uint delta) {                     \
    const uint index = get_sub_group_local_id() - delta;                                        \
    const T here = lanesShuffle(current, index), before = lanesShuffle(previous, index);        \
    return index < get_max_sub_group_size() ? here : before;                                    \
  }
FOR_SCALARS(SHUFFLES)

#define ALIAS(T, name) \
  BUILTIN T intel_sub_group_##name(T value) { return sub_group_##name(value); }
#define FOLDS(T, op) \
  ALIAS(T, reduce_##op) ALIAS(T, scan_inclusive_##op) ALIAS(T, scan_exclusive_##op)
#define NARROW(T)                                            \
  BUILTIN T intel_sub_group_broadcast(T value, uint index) { \
    return lanesBroadcast(value, index);                     \
  }                                                          \
  FOLDS(T, add) FOLDS(T, min) FOLDS(T, max)
NARROW(char)
NARROW(uchar)
NARROW(short)
NARROW(ushort)

// Component `i` of all the work-items makes up row `i` of a block.
HELPER size_t placeInBlock(uint i) {
  return (size_t)i * get_max_sub_group_size() + get_sub_group_local_id();
}

#define BLOCK_ROWS(T, suffix, N)                                                      \
  BUILTIN T##N intel_sub_group_block_read##suffix##N(const T* block) {                \
    T##N value;                                                                       \
    _Pragma("unroll") for (uint i = 0; i < N; ++i) value[i] = block[placeInBlock(i)]; \
    return value;                                                                     \
  }                                                                                   \
  BUILTIN void intel_sub_group_block_write##suffix##N(T* block, T##N value) {         \
    _Pragma("unroll") for (uint i = 0; i < N; ++i) block[placeInBlock(i)] = value[i]; \
  }
#define BLOCKS(T, suffix)                                                                         \
  BUILTIN T intel_sub_group_block_read##suffix(const T* block) { return block[placeInBlock(0)]; } \
  BUILTIN void intel_sub_group_block_write##suffix(T* block, T value) {                           \
    block[placeInBlock(0)] = value;                                                               \
  }                                                                                               \
  BLOCK_ROWS(T, suffix, 2)                                                                        \
  BLOCK_ROWS(T, suffix, 4) BLOCK_ROWS(T, suffix, 8) BLOCK_ROWS(T, suffix, 16)
BLOCKS(uint, )
BLOCKS(uchar, _uc)
BLOCKS(ushort, _us)
BLOCKS(uint, _ui)
BLOCKS(ulong, _ul)
