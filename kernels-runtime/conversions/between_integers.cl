// Conversions from one integer type to another with a rounding mode, which changes nothing.
// Kernels rarely use them, so they are kept out of the files that most kernels load.

#define IGNORING_MODE(From, To, mode)                 \
  BUILTIN To convert_##To##mode(From x) { return x; } \
  BUILTIN To convert_##To##_sat##mode(From x) { return convert_##To##_sat(x); }

#define EVERY_MODE(From, To)    \
  IGNORING_MODE(From, To, _rte) \
  IGNORING_MODE(From, To, _rtz) \
  IGNORING_MODE(From, To, _rtp) \
  IGNORING_MODE(From, To, _rtn)

#define TO_BOTH_SIGNS(To) FOR_INTEGERS(EVERY_MODE, To) FOR_INTEGERS(EVERY_MODE, u##To)
TO_BOTH_SIGNS(char)
TO_BOTH_SIGNS(short)
TO_BOTH_SIGNS(int)
TO_BOTH_SIGNS(long)
