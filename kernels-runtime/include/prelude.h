// What every file of the built-in library sees without including it: the declarations of all
// built-ins, and macros for writing a family once over its types and widths.
#pragma once

#include <opencl-c.h>

#include "compiler/versions/built_ins.h"

#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable

// Defines an overload that programs and other files can call.
#define BUILTIN __attribute__((overloadable))
// Defines an overload for this file alone.
#define HELPER static inline __attribute__((overloadable, always_inline))
// Marks a declaration whose result depends on nothing but its arguments.
#define PURE __attribute__((const))

// Joins two tokens after expanding them: JOIN(convert_, UNSIGNED(T)).
#define JOIN(a, b) JOIN_EXPANDED(a, b)
#define JOIN_EXPANDED(a, b) a##b

// FOR_...(F, extra...) expands to F(type, extra...) for each type of a kind.
#define FOR_SIGNED(F, ...) \
  F(char, ##__VA_ARGS__) F(short, ##__VA_ARGS__) F(int, ##__VA_ARGS__) F(long, ##__VA_ARGS__)
#define FOR_UNSIGNED(F, ...) \
  F(uchar, ##__VA_ARGS__) F(ushort, ##__VA_ARGS__) F(uint, ##__VA_ARGS__) F(ulong, ##__VA_ARGS__)
#define FOR_INTEGERS(F, ...) FOR_SIGNED(F, ##__VA_ARGS__) FOR_UNSIGNED(F, ##__VA_ARGS__)
#define FOR_FLOATS(F, ...) F(half, ##__VA_ARGS__) F(float, ##__VA_ARGS__) F(double, ##__VA_ARGS__)
#define FOR_SCALARS(F, ...) FOR_INTEGERS(F, ##__VA_ARGS__) FOR_FLOATS(F, ##__VA_ARGS__)

// These expand to F(extra..., width), so FOR_SCALARS(FOR_VECTORS_OF, F) gives F(type, width).
// A scalar's width is empty, which makes `T##N` the right type for both.
#define FOR_VECTORS(F, ...) \
  F(__VA_ARGS__, 2) F(__VA_ARGS__, 3) F(__VA_ARGS__, 4) F(__VA_ARGS__, 8) F(__VA_ARGS__, 16)
#define FOR_WIDTHS(F, ...) F(__VA_ARGS__, ) FOR_VECTORS(F, __VA_ARGS__)
#define FOR_VECTORS_OF(T, F) FOR_VECTORS(F, T)
#define FOR_WIDTHS_OF(T, F) FOR_WIDTHS(F, T)

// The integer types of the same size as the scalar type T.
#define SIGNED(T) JOIN(SIGNED_, T)
#define UNSIGNED(T) JOIN(u, SIGNED(T))
#define SIGNED_char char
#define SIGNED_uchar char
#define SIGNED_short short
#define SIGNED_ushort short
#define SIGNED_half short
#define SIGNED_int int
#define SIGNED_uint int
#define SIGNED_float int
#define SIGNED_long long
#define SIGNED_ulong long
#define SIGNED_double long

#define BITS(T) (8 * (int)sizeof(T))

// The same bits, seen as another type of the same size.
#define AS(T, value) __builtin_astype((value), T)

// The range of an integer type.
#define IS_SIGNED(T) ((T)(-1) < 0)
#define HIGHEST(T) ((T)(ULONG_MAX >> (64 - BITS(T) + IS_SIGNED(T))))
#define LOWEST(T) ((T)~HIGHEST(T))

#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
