// What kernels-runtime uses of Clang 22 that Clang 19 lacks or does otherwise. This file is OpenCL
// C.
#pragma once

#if __clang_major__ < 22

// It takes spir64 to have no atomic instructions, but emits them all the same.
#pragma clang diagnostic ignored "-Watomic-alignment"

#define __builtin_elementwise_maxnum __builtin_elementwise_max

// It would promote a char or a short to int first. The library uses these on scalars only.
#define UNPROMOTED(x)                                                       \
  __builtin_choose_expr((__typeof__(x))-1 < 0, (_BitInt(8 * sizeof(x)))(x), \
                        (unsigned _BitInt(8 * sizeof(x)))(x))
#define __builtin_elementwise_add_sat(x, y) \
  __builtin_elementwise_add_sat(UNPROMOTED(x), UNPROMOTED(y))
#define __builtin_elementwise_sub_sat(x, y) \
  __builtin_elementwise_sub_sat(UNPROMOTED(x), UNPROMOTED(y))
#define __builtin_elementwise_bitreverse(x) __builtin_elementwise_bitreverse(UNPROMOTED(x))

// This one only rotates, and only scalars.
#define __builtin_elementwise_fshl(x, same, count)     \
  (sizeof(x) == 1   ? __builtin_rotateleft8(x, count)  \
   : sizeof(x) == 2 ? __builtin_rotateleft16(x, count) \
   : sizeof(x) == 4 ? __builtin_rotateleft32(x, count) \
                    : __builtin_rotateleft64(x, count))

#endif
