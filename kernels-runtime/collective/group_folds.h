// The reductions and scans across a work-group, which lower_group_folds.cpp implements.
#pragma once

#define FOR_GROUP_INTEGERS(F) F(int) F(uint) F(long) F(ulong)
#define FOR_GROUP_TYPES(F) FOR_GROUP_INTEGERS(F) FOR_FLOATS(F)

#define DECLARE(T, kind, op) \
  T group_##kind##_##op(T value) __asm__("__weft_barrier_and_" #kind "." #T "." #op) BUILTIN;
#define DEFINE(T, kind, op) \
  DECLARE(T, kind, op)      \
  BUILTIN T work_group_##kind##_##op(T value) { return group_##kind##_##op(value); }

// Expands to F(type, kind, operator) for each kind of fold.
#define FOR_KINDS(F, T, op) F(T, reduce, op) F(T, scan_inclusive, op) F(T, scan_exclusive, op)
#define FOLDS(T, op) FOR_KINDS(DEFINE, T, op)
