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

// In this folder a cast saturates, as it does in a program.
#define FROM_FLOAT_ROUNDING(From, Work, To, mode, round)               \
  BUILTIN To convert_##To##mode(From x) { return (To)round((Work)x); } \
  BUILTIN To convert_##To##_sat##mode(From x) { return (To)round((Work)x); }

#define NEAREST(From, Work, To) \
  FROM_FLOAT_ROUNDING(From, Work, To, _rte, __builtin_elementwise_roundeven)

// Floats near SHIFTER are whole numbers, so one addition both rounds and converts: the result is in
// the low bits of the sum. That holds up to 22 bits.
#define SHIFTER 0x1.8p23f
// For an unsigned type, raising a NaN to the lowest value does the same.
#define NAN_AS_ZERO(To, x) (IS_SIGNED(To) && (x) != (x) ? 0 : (x))
#define NEAREST_BY_ADDITION(From, Work, To)                                   \
  BUILTIN To convert_##To##_rte(From x) { return as_int((Work)x + SHIFTER); } \
  BUILTIN To convert_##To##_sat_rte(From x) {                                 \
    const Work sum = NAN_AS_ZERO(To, (Work)x) + SHIFTER;                      \
    const Work low = SHIFTER + LOWEST(To), high = SHIFTER + HIGHEST(To);      \
    const Work raised = sum > low ? sum : low;                                \
    return as_int(raised < high ? raised : high);                             \
  }

#define FROM_FLOAT(From, Work, To, TO_NEAREST)                          \
  TO_NEAREST(From, Work, To)                                            \
  FROM_FLOAT_ROUNDING(From, Work, To, , )                               \
  FROM_FLOAT_ROUNDING(From, Work, To, _rtz, )                           \
  FROM_FLOAT_ROUNDING(From, Work, To, _rtp, __builtin_elementwise_ceil) \
  FROM_FLOAT_ROUNDING(From, Work, To, _rtn, __builtin_elementwise_floor)

#define CONVERSIONS_TO(To, FLOAT_TO_NEAREST)     \
  FOR_INTEGERS(FROM_INTEGER, To)                 \
  FROM_FLOAT(half, float, To, FLOAT_TO_NEAREST)  \
  FROM_FLOAT(float, float, To, FLOAT_TO_NEAREST) \
  FROM_FLOAT(double, double, To, NEAREST)
