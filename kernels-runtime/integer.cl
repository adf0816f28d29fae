// The integer functions. Sums that may wrap are done in unsigned types, where that is defined.

#define INTEGER_FUNCTIONS(T)                                                            \
  BUILTIN T min(T x, T y) { return y < x ? y : x; }                                     \
  BUILTIN T max(T x, T y) { return x < y ? y : x; }                                     \
  BUILTIN T clamp(T x, T low, T high) { return min(max(x, low), high); }                \
  BUILTIN UNSIGNED(T) abs_diff(T x, T y) { return (UNSIGNED(T))max(x, y) - min(x, y); } \
  BUILTIN T add_sat(T x, T y) { return __builtin_elementwise_add_sat(x, y); }           \
  BUILTIN T sub_sat(T x, T y) { return __builtin_elementwise_sub_sat(x, y); }           \
  BUILTIN T hadd(T x, T y) { return (x & y) + ((x ^ y) >> 1); }                         \
  BUILTIN T rhadd(T x, T y) { return (x | y) - ((x ^ y) >> 1); }                        \
  BUILTIN T clz(T x) { return __builtin_clzg((UNSIGNED(T))x, BITS(T)); }                \
  BUILTIN T ctz(T x) { return __builtin_ctzg((UNSIGNED(T))x, BITS(T)); }                \
  BUILTIN T popcount(T x) { return __builtin_elementwise_popcount(x); }                 \
  BUILTIN T rotate(T x, T count) { return __builtin_elementwise_fshl(x, x, count); }    \
  BUILTIN T mad_hi(T x, T y, T z) { return (UNSIGNED(T))mul_hi(x, y) + z; }
FOR_INTEGERS(INTEGER_FUNCTIONS)

#define ABS(T)                                                   \
  BUILTIN u##T abs(T x) { return __builtin_elementwise_abs(x); } \
  BUILTIN u##T abs(u##T x) { return x; }
FOR_SIGNED(ABS)

// The functions that are easy when there is a type of twice the size.
#define WIDENING_FUNCTIONS(T, Wide)                                           \
  BUILTIN T mul_hi(T x, T y) { return ((Wide)x * y) >> BITS(T); }             \
  BUILTIN T mad_sat(T x, T y, T z) {                                          \
    return clamp((Wide)((Wide)x * y + z), (Wide)LOWEST(T), (Wide)HIGHEST(T)); \
  }                                                                           \
  BUILTIN Wide upsample(T high, UNSIGNED(T) low) { return (UNSIGNED(Wide))high << BITS(T) | low; }
WIDENING_FUNCTIONS(char, short)
WIDENING_FUNCTIONS(uchar, ushort)
WIDENING_FUNCTIONS(short, int)
WIDENING_FUNCTIONS(ushort, uint)
WIDENING_FUNCTIONS(int, long)
WIDENING_FUNCTIONS(uint, ulong)

// Vector units multiply 32 bits by 32 at most.
BUILTIN ulong mul_hi(ulong x, ulong y) {
  const ulong xLow = (uint)x, xHigh = x >> 32;
  const ulong yLow = (uint)y, yHigh = y >> 32;
  const ulong first = xHigh * yLow + (xLow * yLow >> 32);
  const ulong second = xLow * yHigh + (uint)first;
  return xHigh * yHigh + (first >> 32) + (second >> 32);
}

// Read as unsigned, a negative factor is 2^64 too large, which adds the other one to the high half.
BUILTIN long mul_hi(long x, long y) {
  return mul_hi((ulong)x, (ulong)y) - (x < 0 ? y : 0) - (y < 0 ? x : 0);
}

BUILTIN ulong mad_sat(ulong x, ulong y, ulong z) {
  const ulong sum = add_sat(x * y, z);
  return mul_hi(x, y) != 0 ? ULONG_MAX : sum;
}

BUILTIN long mad_sat(long x, long y, long z) {
  const ulong low = (ulong)x * y + z;
  const long high = mul_hi(x, y) + (z >> 63) + (low < (ulong)z);
  const long limit = high < 0 ? LONG_MIN : LONG_MAX;
  return high == (long)low >> 63 ? low : limit;
}

// The result for factors of more than 24 bits is ours to define, and a full product costs no more.
#define FAST_PRODUCTS(T)                            \
  BUILTIN T mul24(T x, T y) { return (uint)x * y; } \
  BUILTIN T mad24(T x, T y, T z) { return (uint)x * y + z; }
FAST_PRODUCTS(int)
FAST_PRODUCTS(uint)
