// Votes and ballots of a sub-group. All of a ballot fits in its first component.

#include "primitives.h"

#define ALL_LANES ((1u << SUB_GROUP_SIZE) - 1)

BUILTIN int sub_group_all(int predicate) { return lanesBallot(!predicate) == 0; }
BUILTIN int sub_group_any(int predicate) { return lanesBallot(predicate) != 0; }
BUILTIN int sub_group_non_uniform_all(int predicate) { return sub_group_all(predicate); }
BUILTIN int sub_group_non_uniform_any(int predicate) { return sub_group_any(predicate); }

#define ALL_EQUAL(T)                                                                \
  BUILTIN int sub_group_non_uniform_all_equal(T value) {                            \
    return sub_group_all(value == lanesBroadcast(value, get_sub_group_local_id())); \
  }
FOR_SCALARS(ALL_EQUAL)

BUILTIN int sub_group_elect(void) {
  const uint lane = get_sub_group_local_id();
  return lane == lanesBroadcast(lane, lane);
}

HELPER uint4 ballotOf(uint bits) { return (uint4)(bits & ALL_LANES, 0, 0, 0); }
HELPER uint ownBit(void) { return 1u << get_sub_group_local_id(); }

BUILTIN uint4 sub_group_ballot(int predicate) { return ballotOf(lanesBallot(predicate)); }

BUILTIN uint4 get_sub_group_eq_mask(void) { return ballotOf(ownBit()); }
BUILTIN uint4 get_sub_group_ge_mask(void) { return ballotOf(-ownBit()); }
BUILTIN uint4 get_sub_group_gt_mask(void) { return ballotOf(-2 * ownBit()); }
BUILTIN uint4 get_sub_group_le_mask(void) { return ballotOf(2 * ownBit() - 1); }
BUILTIN uint4 get_sub_group_lt_mask(void) { return ballotOf(ownBit() - 1); }

BUILTIN int sub_group_ballot_bit_extract(uint4 ballot, uint index) { return ballot.x >> index & 1; }
BUILTIN int sub_group_inverse_ballot(uint4 ballot) { return (ballot.x & ownBit()) != 0; }

BUILTIN uint sub_group_ballot_bit_count(uint4 ballot) { return popcount(ballot.x & ALL_LANES); }
BUILTIN uint sub_group_ballot_find_lsb(uint4 ballot) { return ctz(ballot.x); }
BUILTIN uint sub_group_ballot_find_msb(uint4 ballot) { return 31 - clz(ballot.x & ALL_LANES); }

BUILTIN uint sub_group_ballot_inclusive_scan(uint4 ballot) {
  return popcount(ballot.x & get_sub_group_le_mask().x);
}

BUILTIN uint sub_group_ballot_exclusive_scan(uint4 ballot) {
  return popcount(ballot.x & get_sub_group_lt_mask().x);
}
