// The maths functions for half, which work in float and round once at the end.

#define UNARY(name) \
  BUILTIN half name(half x) { return name((float)x); }
#define BINARY(name) \
  BUILTIN half name(half x, half y) { return name((float)x, (float)y); }
#define WITH_SECOND(name, Second) \
  BUILTIN half name(half x, Second second) { return name((float)x, second); }

// clang-format off
UNARY(ceil) UNARY(floor) UNARY(trunc) UNARY(round) UNARY(rint) UNARY(logb)
UNARY(sqrt) UNARY(rsqrt) UNARY(cbrt)
UNARY(exp) UNARY(exp2) UNARY(exp10) UNARY(expm1)
UNARY(log) UNARY(log2) UNARY(log10) UNARY(log1p)
UNARY(sin) UNARY(cos) UNARY(tan) UNARY(sinpi) UNARY(cospi) UNARY(tanpi)
UNARY(asin) UNARY(acos) UNARY(atan) UNARY(asinpi) UNARY(acospi) UNARY(atanpi)
UNARY(sinh) UNARY(cosh) UNARY(tanh) UNARY(asinh) UNARY(acosh) UNARY(atanh)
UNARY(erf) UNARY(erfc) UNARY(tgamma) UNARY(lgamma)

BINARY(fmin) BINARY(fmax) BINARY(minmag) BINARY(maxmag) BINARY(fdim) BINARY(fmod) BINARY(remainder)
BINARY(pow) BINARY(powr) BINARY(hypot) BINARY(atan2) BINARY(atan2pi)

WITH_SECOND(ldexp, int) WITH_SECOND(pown, int) WITH_SECOND(rootn, int)
WITH_SECOND(frexp, int*) WITH_SECOND(lgamma_r, int*)

BUILTIN int ilogb(half x) { return ilogb((float)x); }
// clang-format on

BUILTIN half fabs(half x) { return __builtin_elementwise_abs(x); }
BUILTIN half copysign(half x, half y) { return __builtin_elementwise_copysign(x, y); }
BUILTIN half mad(half a, half b, half c) { return a * b + c; }
BUILTIN half remquo(half x, half y, int* quotient) { return remquo((float)x, (float)y, quotient); }

#define WITH_TWO_RESULTS(name, adjust)      \
  BUILTIN half name(half x, half* second) { \
    float wide;                             \
    float result = name((float)x, &wide);   \
    *second = wide;                         \
    return adjust(result);                  \
  }

// A fraction must not round up to one.
HELPER float belowOne(float x) { return x > 0x1.ffcp-1f ? 0x1.ffcp-1f : x; }

WITH_TWO_RESULTS(modf, )
WITH_TWO_RESULTS(sincos, )
WITH_TWO_RESULTS(fract, belowOne)

// The product is exact in float. The sum is rounded to odd, which makes a second rounding harmless.
BUILTIN half fma(half a, half b, half c) {
  float product = (float)a * (float)b;
  float sum = product + c;
  float share = sum - product;
  float error = (product - (sum - share)) + (c - share);
  uint bits = as_uint(sum);
  if (fabs(error) > 0) bits = (bits - ((bits ^ as_uint(error)) >> 31)) | 1;
  return as_float(bits);
}
