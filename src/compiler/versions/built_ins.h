// What kernels-runtime uses of Clang 22 that Clang 19 lacks. This file is OpenCL C.
#pragma once

#if __clang_major__ < 22

// It takes spir64 to have no atomic instructions, but emits them all the same.
#pragma clang diagnostic ignored "-Watomic-alignment"

#define __builtin_elementwise_maxnum __builtin_elementwise_max

// This one only rotates, and only scalars.
#define __builtin_elementwise_fshl(x, same, count)     \
  (sizeof(x) == 1   ? __builtin_rotateleft8(x, count)  \
   : sizeof(x) == 2 ? __builtin_rotateleft16(x, count) \
   : sizeof(x) == 4 ? __builtin_rotateleft32(x, count) \
                    : __builtin_rotateleft64(x, count))

#endif
