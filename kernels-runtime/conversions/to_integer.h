// Conversions to an integer type. Each size has a file of its own, which keeps loading quick.
#pragma once

#define FROM_INTEGER(From, To)                                                                     \
  BUILTIN To convert_##To(From x) { return x; }                                                    \
  BUILTIN To convert_##To##_sat(From x) {                                                          \
    if ((long)LOWEST(From) < (long)LOWEST(To)) x = __builtin_elementwise_max(x, (From)LOWEST(To)); \
    if ((ulong)HIGHEST(From) > (ulong)HIGHEST(To))                                                 \
      x = __builtin_elementwise_min(x, (From)HIGHEST(To));                                         \
    return x;                                                                                      \
  }

// LLVM has saturating conversions, but x86 does them one element at a time. The comparisons here
// are those of the min and max instructions. If From cannot hold the highest value of To, that
// rounds up to the first value out of range.
#define SATURATE_FLOAT(From, To, precision)                                      \
  HELPER To saturate_##To(From x) {                                              \
    const From low = LOWEST(To), high = (From)HIGHEST(To);                       \
    const From raised = x > low ? x : low;                                       \
    const To result = BITS(To) < precision ? (To)(raised < high ? raised : high) \
                      : raised < high      ? (To)raised                          \
                                           : HIGHEST(To);                        \
    return IS_SIGNED(To) && x != x ? 0 : result;                                 \
  }

#define FROM_FLOAT_ROUNDING(From, Work, To, mode, round)           \
  BUILTIN To convert_##To##mode(From x) { return round((Work)x); } \
  BUILTIN To convert_##To##_sat##mode(From x) { return saturate_##To(round((Work)x)); }

#define FROM_FLOAT(From, Work, To)                                           \
  FROM_FLOAT_ROUNDING(From, Work, To, , )                                    \
  FROM_FLOAT_ROUNDING(From, Work, To, _rtz, )                                \
  FROM_FLOAT_ROUNDING(From, Work, To, _rte, __builtin_elementwise_roundeven) \
  FROM_FLOAT_ROUNDING(From, Work, To, _rtp, __builtin_elementwise_ceil)      \
  FROM_FLOAT_ROUNDING(From, Work, To, _rtn, __builtin_elementwise_floor)

#define CONVERSIONS_TO(To)                 \
  FOR_INTEGERS(FROM_INTEGER, To)           \
  SATURATE_FLOAT(float, To, FLT_MANT_DIG)  \
  SATURATE_FLOAT(double, To, DBL_MANT_DIG) \
  FROM_FLOAT(half, float, To)              \
  FROM_FLOAT(float, float, To)             \
  FROM_FLOAT(double, double, To)
