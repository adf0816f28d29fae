// The relational functions that compare and classify floating-point values. True is 1 for a scalar
// and -1 in a vector, as it is for the operators, so every width is defined here.

#define MAGNITUDE __builtin_elementwise_abs
#define SMALLEST_NORMAL_half HALF_MIN
#define SMALLEST_NORMAL_float FLT_MIN
#define SMALLEST_NORMAL_double DBL_MIN

#define COMPARISONS(T, N) COMPARISONS_GIVING(__typeof__((T##N)0 == (T##N)0), T, N)
#define COMPARISONS_GIVING(Truth, T, N)                                                          \
  BUILTIN Truth isequal(T##N x, T##N y) { return x == y; }                                       \
  BUILTIN Truth isnotequal(T##N x, T##N y) { return x != y; }                                    \
  BUILTIN Truth isgreater(T##N x, T##N y) { return x > y; }                                      \
  BUILTIN Truth isgreaterequal(T##N x, T##N y) { return x >= y; }                                \
  BUILTIN Truth isless(T##N x, T##N y) { return x < y; }                                         \
  BUILTIN Truth islessequal(T##N x, T##N y) { return x <= y; }                                   \
  BUILTIN Truth islessgreater(T##N x, T##N y) { return (x < y) | (x > y); }                      \
  BUILTIN Truth isordered(T##N x, T##N y) { return (x == x) & (y == y); }                        \
  BUILTIN Truth isunordered(T##N x, T##N y) { return (x != x) | (y != y); }                      \
  BUILTIN Truth isnan(T##N x) { return x != x; }                                                 \
  BUILTIN Truth isinf(T##N x) { return MAGNITUDE(x) == (T)INFINITY; }                            \
  BUILTIN Truth isfinite(T##N x) { return MAGNITUDE(x) < (T)INFINITY; }                          \
  BUILTIN Truth isnormal(T##N x) { return isfinite(x) & (MAGNITUDE(x) >= SMALLEST_NORMAL_##T); } \
  BUILTIN Truth signbit(T##N x) { return AS(JOIN(SIGNED(T), N), x) < (SIGNED(T))0; }
FOR_FLOATS(FOR_WIDTHS_OF, COMPARISONS)
