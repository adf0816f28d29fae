// The integer functions that compare, add and subtract.

#define ARITHMETIC(T)                                                                   \
  BUILTIN T min(T x, T y) { return y < x ? y : x; }                                     \
  BUILTIN T max(T x, T y) { return x < y ? y : x; }                                     \
  BUILTIN T clamp(T x, T low, T high) { return min(max(x, low), high); }                \
  BUILTIN UNSIGNED(T) abs_diff(T x, T y) { return (UNSIGNED(T))max(x, y) - min(x, y); } \
  BUILTIN T add_sat(T x, T y) { return __builtin_elementwise_add_sat(x, y); }           \
  BUILTIN T sub_sat(T x, T y) { return __builtin_elementwise_sub_sat(x, y); }           \
  BUILTIN T hadd(T x, T y) { return (x & y) + ((x ^ y) >> 1); }                         \
  BUILTIN T rhadd(T x, T y) { return (x | y) - ((x ^ y) >> 1); }
FOR_INTEGERS(ARITHMETIC)

#define ABS(T)                                                   \
  BUILTIN u##T abs(T x) { return __builtin_elementwise_abs(x); } \
  BUILTIN u##T abs(u##T x) { return x; }
FOR_SIGNED(ABS)
