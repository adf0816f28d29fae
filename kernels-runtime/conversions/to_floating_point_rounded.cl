// Conversions to half, float and double that name a rounding mode. The processor rounds to nearest;
// for another mode, that result moves to its neighbour if it lies on the wrong side of the exact
// value.

// Rounding to odd sets the last bit of an inexact result. A value so rounded can be rounded again,
// to a narrower type, with the result that one rounding would have given.
typedef enum { nearest, towardZero, upward, downward, toOdd } Rounding;

#define CORRECT(T)                                                          \
  HELPER T correct(T rounded, bool isAbove, bool isBelow, Rounding mode) {  \
    const SIGNED(T) bits = AS(SIGNED(T), rounded);                          \
    const SIGNED(T) up = bits < 0 ? -1 : 1;                                 \
    const SIGNED(T) truncated = bits - (bits < 0 ? isBelow : isAbove);      \
    switch (mode) {                                                         \
      case nearest: return rounded;                                         \
      case towardZero: return AS(T, truncated);                             \
      case upward: return AS(T, (SIGNED(T))(bits + (isBelow ? up : 0)));    \
      case downward: return AS(T, (SIGNED(T))(bits - (isAbove ? up : 0)));  \
      case toOdd: return AS(T, (SIGNED(T))(truncated | isAbove | isBelow)); \
    }                                                                       \
  }
FOR_FLOATS(CORRECT)

#define NARROWING(From, To)                                  \
  HELPER To to_##To(From x, Rounding mode) {                 \
    const To rounded = x;                                    \
    return correct(rounded, rounded > x, rounded < x, mode); \
  }
NARROWING(double, float)
NARROWING(float, half)

// No instruction goes straight from double to half.
HELPER half to_half(double x, Rounding mode) { return to_half(to_float(x, toOdd), mode); }

#define EXACT(From, To) \
  HELPER To to_##To(From x, Rounding mode) { return x; }
#define EXACT_IN_FLOAT(From) EXACT(From, float) EXACT(From, double)
EXACT_IN_FLOAT(char)
EXACT_IN_FLOAT(uchar)
EXACT_IN_FLOAT(short)
EXACT_IN_FLOAT(ushort)
EXACT_IN_FLOAT(half)
EXACT_IN_FLOAT(float)
EXACT(int, double)
EXACT(uint, double)
EXACT(double, double)
EXACT(half, half)

// Both parts of the integer convert exactly, and so the error of their sum can be found exactly.
#define IN_TWO_PARTS(From, To, precision)                          \
  HELPER To to_##To(From x, Rounding mode) {                       \
    if (mode == nearest) return x;                                 \
    const int lowBits = x & ((1 << (BITS(From) - precision)) - 1); \
    const To high = x - lowBits, low = lowBits;                    \
    const To sum = high + low;                                     \
    return correct(sum, sum - high > low, sum - high < low, mode); \
  }
IN_TWO_PARTS(int, float, FLT_MANT_DIG)
IN_TWO_PARTS(uint, float, FLT_MANT_DIG)
IN_TWO_PARTS(long, double, DBL_MANT_DIG)
IN_TWO_PARTS(ulong, double, DBL_MANT_DIG)

#define THROUGH_DOUBLE(From)                                                 \
  HELPER float to_float(From x, Rounding mode) {                             \
    return mode == nearest ? (float)x : to_float(to_double(x, toOdd), mode); \
  }
THROUGH_DOUBLE(long)
THROUGH_DOUBLE(ulong)

// An integer that float cannot hold is far beyond the range of half.
#define THROUGH_FLOAT(From) \
  HELPER half to_half(From x, Rounding mode) { return to_half((float)x, mode); }
FOR_INTEGERS(THROUGH_FLOAT)

#define CONVERSIONS(From, To)                                              \
  BUILTIN To convert_##To##_rte(From x) { return to_##To(x, nearest); }    \
  BUILTIN To convert_##To##_rtz(From x) { return to_##To(x, towardZero); } \
  BUILTIN To convert_##To##_rtp(From x) { return to_##To(x, upward); }     \
  BUILTIN To convert_##To##_rtn(From x) { return to_##To(x, downward); }
FOR_SCALARS(CONVERSIONS, half)
FOR_SCALARS(CONVERSIONS, float)
FOR_SCALARS(CONVERSIONS, double)
