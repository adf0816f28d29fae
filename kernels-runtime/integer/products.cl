// The integer functions that multiply. Whatever may wrap is unsigned, where that is defined.

#define THROUGH_WIDER_TYPE(T, Wide)                               \
  BUILTIN T mul_hi(T x, T y) { return ((Wide)x * y) >> BITS(T); } \
  BUILTIN T mad_sat(T x, T y, T z) { return convert_##T##_sat((Wide)((Wide)x * y + z)); }
THROUGH_WIDER_TYPE(char, short)
THROUGH_WIDER_TYPE(uchar, ushort)
THROUGH_WIDER_TYPE(short, int)
THROUGH_WIDER_TYPE(ushort, uint)
THROUGH_WIDER_TYPE(int, long)
THROUGH_WIDER_TYPE(uint, ulong)

BUILTIN long mul_hi(long x, long y) { return (_BitInt(128))x * y >> 64; }
BUILTIN ulong mul_hi(ulong x, ulong y) { return (unsigned _BitInt(128))x * y >> 64; }

BUILTIN ulong mad_sat(ulong x, ulong y, ulong z) {
  const ulong sum = __builtin_elementwise_add_sat(x * y, z);
  return mul_hi(x, y) != 0 ? ULONG_MAX : sum;
}

BUILTIN long mad_sat(long x, long y, long z) {
  const ulong low = (ulong)x * y + z;
  const long high = mul_hi(x, y) + (z >> 63) + (low < (ulong)z);
  const long limit = high < 0 ? LONG_MIN : LONG_MAX;
  return high == (long)low >> 63 ? low : limit;
}

#define MAD_HI(T) \
  BUILTIN T mad_hi(T x, T y, T z) { return (UNSIGNED(T))mul_hi(x, y) + z; }
FOR_INTEGERS(MAD_HI)

// The result for factors of more than 24 bits is ours to define, and a full product costs no more.
#define FAST_PRODUCTS(T)                            \
  BUILTIN T mul24(T x, T y) { return (uint)x * y; } \
  BUILTIN T mad24(T x, T y, T z) { return (uint)x * y + z; }
FAST_PRODUCTS(int)
FAST_PRODUCTS(uint)
