// Dot products of four 8-bit integers, given as vectors or packed with the first in the low byte.

#define BYTE(T, word, index) ((T)((word) >> 8 * (index)))
#define UNPACK(T, word) \
  (T##4)(BYTE(T, word, 0), BYTE(T, word, 1), BYTE(T, word, 2), BYTE(T, word, 3))

#define DOT_PRODUCTS(Sum, A, B, signs)                                                      \
  BUILTIN Sum dot(A##4 a, B##4 b) { return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w; } \
  BUILTIN Sum dot_acc_sat(A##4 a, B##4 b, Sum sum) {                                        \
    return __builtin_elementwise_add_sat(dot(a, b), sum);                                   \
  }                                                                                         \
  BUILTIN Sum dot_4x8packed_##signs##_##Sum(uint a, uint b) {                               \
    return dot(UNPACK(A, a), UNPACK(B, b));                                                 \
  }                                                                                         \
  BUILTIN Sum dot_acc_sat_4x8packed_##signs##_##Sum(uint a, uint b, Sum sum) {              \
    return dot_acc_sat(UNPACK(A, a), UNPACK(B, b), sum);                                    \
  }
DOT_PRODUCTS(uint, uchar, uchar, uu)
DOT_PRODUCTS(int, char, char, ss)
DOT_PRODUCTS(int, uchar, char, us)
DOT_PRODUCTS(int, char, uchar, su)
