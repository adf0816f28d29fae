// Votes and ballots of a sub-group. All of a ballot fits in its first two components.

#include "primitives.h"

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

HELPER uint4 ballotOf(ulong bits) {
  bits &= ULONG_MAX >> (64 - get_max_sub_group_size());
  return (uint4)((uint)bits, (uint)(bits >> 32), 0, 0);
}

HELPER ulong ownBit(void) { return 1UL << get_sub_group_local_id(); }

BUILTIN uint4 sub_group_ballot(int predicate) { return ballotOf(lanesBallot(predicate)); }

BUILTIN uint4 get_sub_group_eq_mask(void) { return ballotOf(ownBit()); }
BUILTIN uint4 get_sub_group_ge_mask(void) { return ballotOf(-ownBit()); }
BUILTIN uint4 get_sub_group_gt_mask(void) { return ballotOf(-2 * ownBit()); }
BUILTIN uint4 get_sub_group_le_mask(void) { return ballotOf(2 * ownBit() - 1); }
BUILTIN uint4 get_sub_group_lt_mask(void) { return ballotOf(ownBit() - 1); }

// These two are zero where the sub-group has no lanes, so that usual sizes need no second word.
HELPER uint lowWord(uint4 ballot) { return ballot.x & ballotOf(ULONG_MAX).x; }
HELPER uint highWord(uint4 ballot) { return ballot.y & ballotOf(ULONG_MAX).y; }

BUILTIN int sub_group_ballot_bit_extract(uint4 ballot, uint index) {
  return (index < 32 ? lowWord(ballot) : highWord(ballot)) >> index & 1;
}

BUILTIN int sub_group_inverse_ballot(uint4 ballot) {
  return sub_group_ballot_bit_extract(ballot, get_sub_group_local_id());
}

BUILTIN uint sub_group_ballot_bit_count(uint4 ballot) {
  return popcount(lowWord(ballot)) + popcount(highWord(ballot));
}

BUILTIN uint sub_group_ballot_find_lsb(uint4 ballot) {
  return lowWord(ballot) ? ctz(lowWord(ballot)) : 32 + ctz(highWord(ballot));
}

BUILTIN uint sub_group_ballot_find_msb(uint4 ballot) {
  return highWord(ballot) ? 63 - clz(highWord(ballot)) : 31 - clz(lowWord(ballot));
}

BUILTIN uint sub_group_ballot_inclusive_scan(uint4 ballot) {
  return sub_group_ballot_bit_count(ballot & get_sub_group_le_mask());
}

BUILTIN uint sub_group_ballot_exclusive_scan(uint4 ballot) {
  return sub_group_ballot_bit_count(ballot & get_sub_group_lt_mask());
}
