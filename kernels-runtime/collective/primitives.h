// The operations across a sub-group that all collectives are made of. Each works on the active
// lanes. The vectoriser finds them by their names, in sub_group_operations.cpp.
//
// They are declared with no attribute, so LLVM takes them to be convergent and to touch memory,
// and neither moves nor merges them.
#pragma once

#define PRIMITIVE(name) __asm__("__weft_sub_group_" name) __attribute__((overloadable))

// Keeps memory accesses on their side of the call.
void lanesBarrier(void) PRIMITIVE("barrier");

// One bit for each active lane whose predicate is not zero.
ulong lanesBallot(int predicate) PRIMITIVE("ballot");

// The value of lane `index`, which wraps round. A broadcast uses the first active lane's index for
// all.
#define DECLARE_MOVES(T)                                            \
  T lanesBroadcast(T value, uint index) PRIMITIVE("broadcast." #T); \
  T lanesShuffle(T value, uint index) PRIMITIVE("shuffle." #T);
FOR_SCALARS(DECLARE_MOVES)

// These expand to F(type, operator). Every type has the first kind, and integers the second too.
#define FOR_ARITHMETIC_OF(T, F) F(T, add) F(T, mul) F(T, min) F(T, max)
#define FOR_BITWISE_OF(T, F) F(T, and) F(T, or) F(T, xor)

#define DECLARE_FOLDS(T, op)                                                  \
  T lanesReduce_##op(T value) PRIMITIVE("reduce." #T "." #op);                \
  T lanesScanInclusive_##op(T value) PRIMITIVE("scan_inclusive." #T "." #op); \
  T lanesScanExclusive_##op(T value) PRIMITIVE("scan_exclusive." #T "." #op); \
  T lanesReduceClusters_##op(T value, uint size) PRIMITIVE("clustered_reduce." #T "." #op);
FOR_SCALARS(FOR_ARITHMETIC_OF, DECLARE_FOLDS)
FOR_INTEGERS(FOR_BITWISE_OF, DECLARE_FOLDS)
