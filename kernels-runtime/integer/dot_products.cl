// Dot products of four 8-bit integers, given as vectors or packed with the first in the low byte.

#define DOT_PRODUCTS(Sum, A, B, signs)                                                        \
  PURE Sum __weft_each_dot_##signs(uint a, uint b);                                           \
  BUILTIN Sum dot_4x8packed_##signs##_##Sum(uint a, uint b) {                                 \
    return __weft_each_dot_##signs(a, b);                                                     \
  }                                                                                           \
  BUILTIN Sum dot_acc_sat_4x8packed_##signs##_##Sum(uint a, uint b, Sum sum) {                \
    return __builtin_elementwise_add_sat(__weft_each_dot_##signs(a, b), sum);                 \
  }                                                                                           \
  BUILTIN Sum dot(A##4 a, B##4 b) { return __weft_each_dot_##signs(as_uint(a), as_uint(b)); } \
  BUILTIN Sum dot_acc_sat(A##4 a, B##4 b, Sum sum) {                                          \
    return __builtin_elementwise_add_sat(dot(a, b), sum);                                     \
  }
DOT_PRODUCTS(uint, uchar, uchar, uu)
DOT_PRODUCTS(int, char, char, ss)
DOT_PRODUCTS(int, uchar, char, us)
DOT_PRODUCTS(int, char, uchar, su)
