// The built-ins that -fdeclare-opencl-builtins lacks and that few programs call. Only a program
// that turns out to need them pays for reading these: see src/compiler/frontend/rare_builtins.h.
#pragma once
#pragma clang system_header

#pragma OPENCL EXTENSION cl_khr_fp16 : enable

#define __WEFT_COLLECTIVE __attribute__((overloadable, convergent))

#define __WEFT_FOLDS(T, SCOPE, OP)                    \
  T __WEFT_COLLECTIVE SCOPE##_reduce_##OP(T);         \
  T __WEFT_COLLECTIVE SCOPE##_scan_inclusive_##OP(T); \
  T __WEFT_COLLECTIVE SCOPE##_scan_exclusive_##OP(T);

// cl_khr_work_group_uniform_arithmetic

#define __WEFT_GROUP_INTEGER(T)    \
  __WEFT_FOLDS(T, work_group, mul) \
  __WEFT_FOLDS(T, work_group, and) __WEFT_FOLDS(T, work_group, or) __WEFT_FOLDS(T, work_group, xor)

__WEFT_GROUP_INTEGER(int)
__WEFT_GROUP_INTEGER(uint)
__WEFT_GROUP_INTEGER(long)
__WEFT_GROUP_INTEGER(ulong)
__WEFT_FOLDS(half, work_group, mul)
__WEFT_FOLDS(float, work_group, mul)
__WEFT_FOLDS(double, work_group, mul)
__WEFT_FOLDS(int, work_group, logical_and)
__WEFT_FOLDS(int, work_group, logical_or)
__WEFT_FOLDS(int, work_group, logical_xor)

// cl_intel_subgroups and its companions

#define __WEFT_SHUFFLES(T)                                      \
  T __WEFT_COLLECTIVE intel_sub_group_shuffle(T, uint);         \
  T __WEFT_COLLECTIVE intel_sub_group_shuffle_xor(T, uint);     \
  T __WEFT_COLLECTIVE intel_sub_group_shuffle_down(T, T, uint); \
  T __WEFT_COLLECTIVE intel_sub_group_shuffle_up(T, T, uint);

#define __WEFT_BROADCAST(T) T __WEFT_COLLECTIVE intel_sub_group_broadcast(T, uint);

#define __WEFT_EVERY_WIDTH(F, T) F(T) F(T##2) F(T##3) F(T##4) F(T##8) F(T##16)

#define __WEFT_NARROW(T)                  \
  __WEFT_EVERY_WIDTH(__WEFT_SHUFFLES, T)  \
  __WEFT_EVERY_WIDTH(__WEFT_BROADCAST, T) \
  __WEFT_FOLDS(T, intel_sub_group, add)   \
  __WEFT_FOLDS(T, intel_sub_group, min) __WEFT_FOLDS(T, intel_sub_group, max)

__WEFT_NARROW(char)
__WEFT_NARROW(uchar)
__WEFT_NARROW(short)
__WEFT_NARROW(ushort)
__WEFT_EVERY_WIDTH(__WEFT_SHUFFLES, int)
__WEFT_EVERY_WIDTH(__WEFT_SHUFFLES, uint)
__WEFT_EVERY_WIDTH(__WEFT_SHUFFLES, float)
__WEFT_SHUFFLES(long)
__WEFT_SHUFFLES(ulong)
__WEFT_SHUFFLES(half)
__WEFT_SHUFFLES(double)

#ifdef __opencl_c_read_write_images
#define __WEFT_IF_READ_WRITE(DECLARATION) DECLARATION
#else
#define __WEFT_IF_READ_WRITE(DECLARATION)
#endif

#define __WEFT_BLOCK(T, V, READ, WRITE)                                         \
  V __WEFT_COLLECTIVE READ(const __global T*);                                  \
  V __WEFT_COLLECTIVE READ(const __local T*);                                   \
  V __WEFT_COLLECTIVE READ(__read_only image2d_t, int2);                        \
  void __WEFT_COLLECTIVE WRITE(__global T*, V);                                 \
  void __WEFT_COLLECTIVE WRITE(__local T*, V);                                  \
  void __WEFT_COLLECTIVE WRITE(__write_only image2d_t, int2, V);                \
  __WEFT_IF_READ_WRITE(V __WEFT_COLLECTIVE READ(__read_write image2d_t, int2);) \
  __WEFT_IF_READ_WRITE(void __WEFT_COLLECTIVE WRITE(__read_write image2d_t, int2, V);)

#define __WEFT_ROWS(T, SUFFIX, N)                              \
  __WEFT_BLOCK(T, T##N, intel_sub_group_block_read##SUFFIX##N, \
               intel_sub_group_block_write##SUFFIX##N)

#define __WEFT_BLOCKS(T, SUFFIX) \
  __WEFT_ROWS(T, SUFFIX, )       \
  __WEFT_ROWS(T, SUFFIX, 2)      \
  __WEFT_ROWS(T, SUFFIX, 4) __WEFT_ROWS(T, SUFFIX, 8) __WEFT_ROWS(T, SUFFIX, 16)

__WEFT_BLOCKS(uint, )
__WEFT_BLOCKS(uchar, _uc)
__WEFT_BLOCKS(ushort, _us)
__WEFT_BLOCKS(uint, _ui)
__WEFT_BLOCKS(ulong, _ul)

#pragma OPENCL EXTENSION cl_khr_fp16 : disable
