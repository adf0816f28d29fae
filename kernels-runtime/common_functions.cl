// What the specification calls the common functions, for floating-point types.

#pragma OPENCL FP_CONTRACT ON

// Anything with more than one rounding is computed in Work, which is float for half.
#define COMMON_FUNCTIONS(T, Work)                                             \
  BUILTIN T min(T x, T y) { return y < x ? y : x; }                           \
  BUILTIN T max(T x, T y) { return x < y ? y : x; }                           \
  BUILTIN T clamp(T x, T low, T high) { return fmin(fmax(x, low), high); }    \
  BUILTIN T degrees(T angle) { return angle * (Work)(180 / M_PI); }           \
  BUILTIN T radians(T angle) { return angle * (Work)(M_PI / 180); }           \
  BUILTIN T mix(T x, T y, T share) { return x + ((Work)y - x) * share; }      \
  BUILTIN T step(T edge, T x) { return x < edge ? (T)0 : (T)1; }              \
  BUILTIN T smoothstep(T from, T to, T x) {                                   \
    const Work ratio = ((Work)x - from) / ((Work)to - from);                  \
    const Work t = min(max(ratio, (Work)0), (Work)1);                         \
    return t * t * (3 - 2 * t);                                               \
  }                                                                           \
  BUILTIN T sign(T x) {                                                       \
    const T result = __builtin_elementwise_copysign(x == 0 ? (T)0 : (T)1, x); \
    return x != x ? (T)0 : result;                                            \
  }
COMMON_FUNCTIONS(half, float)
COMMON_FUNCTIONS(float, float)
COMMON_FUNCTIONS(double, double)

// Without NaNs, each choice is one instruction. A program that meets one in x all the same gets the
// bound, as it would on a GPU.
#define WITHOUT_NANS(T)                                        \
  BUILTIN T __weft_finite_fmin(T x, T y) { return min(y, x); } \
  BUILTIN T __weft_finite_fmax(T x, T y) { return max(y, x); } \
  BUILTIN T __weft_finite_clamp(T x, T low, T high) { return min(high, max(low, x)); }
FOR_FLOATS(WITHOUT_NANS)
