// The faster and less exact forms of float functions: native_, half_, and those that take the place
// of the ordinary ones under -cl-unsafe-math-optimizations. Where a form could gain little, it is
// the ordinary function. Programs count on the native_ forms of GPUs being good to about 20 bits,
// so these are too.

typedef float real;
#define SIGNED_real int
#define BY_TYPE(forFloat, forDouble) forFloat
#include "generic/factors.h"

// (2^r - 1) / r, for 0 <= r <= 1.
static constant float exp2Coefficients[] = {0.6931513f, 0.24016458f, 0.055799585f, 0.009017374f,
                                            0.0018670036f};
// log2(1 + f) / f, for sqrt(1/2) <= 1 + f <= sqrt(2).
static constant float log2Coefficients[] = {1.4426965f,  -0.72136354f, 0.48062646f, -0.3593728f,
                                            0.29570484f, -0.26931125f, 0.17159459f};
// (sin pi r) / r and (cos pi r - 1) / r^2 in powers of r^2, for |r| <= 1/2.
static constant float sinpiCoefficients[] = {3.1415927f, -5.167721f, 2.5502698f, -0.59943736f,
                                             0.07983583f};
static constant float cospiCoefficients[] = {-4.9347954f, 4.0584474f, -1.3320625f, 0.22000809f};

PURE float __weft_each_rsqrt(float);

// A result that would be denormal is zero.
BUILTIN float native_exp2(float x) {
  x = atLeast(atMost(x, BIAS + 1), -BIAS);
  float r = x - floor(x);
  float power = fromBits(bitsOf(floor(x) + (ROUNDER + BIAS)) << FRACTION_BITS);
  return mad(r, POLYNOMIAL(r, exp2Coefficients), 1.0f) * power;
}

BUILTIN float native_exp(float x) { return native_exp2(x * M_LOG2E_F); }
BUILTIN float native_exp10(float x) { return native_exp2(x * (float)(M_LN10 / M_LN2)); }

BUILTIN float native_log2(float x) {
  Factors parts = factorize(x);
  return mad(parts.offset, POLYNOMIAL(parts.offset, log2Coefficients), parts.exponent);
}

BUILTIN float native_log(float x) { return native_log2(x) * M_LN2_F; }
BUILTIN float native_log10(float x) { return native_log2(x) * (float)(M_LN2 / M_LN10); }
BUILTIN float native_powr(float x, float y) { return native_exp2(y * native_log2(x)); }

HELPER float negateIfOdd(float x, float whole) {
  return fromBits(bitsOf(x) ^ bitsOf(whole + ROUNDER) << 31);
}

BUILTIN float __weft_relaxed_sinpi(float x) {
  float r = x - rint(x);
  return negateIfOdd(r * POLYNOMIAL(r * r, sinpiCoefficients), rint(x));
}

BUILTIN float __weft_relaxed_cospi(float x) {
  float r = x - rint(x);
  return negateIfOdd(mad(r * r, POLYNOMIAL(r * r, cospiCoefficients), 1.0f), rint(x));
}

BUILTIN float native_sin(float x) { return __weft_relaxed_sinpi(x * M_1_PI_F); }
BUILTIN float native_cos(float x) { return __weft_relaxed_cospi(x * M_1_PI_F); }

// A denormal may count as zero.
BUILTIN float native_rsqrt(float x) {
  float estimate = __weft_each_rsqrt(x);
  float error = mad(x * estimate, -estimate, 1.0f);
  return error > -1 ? mad(0.5f * estimate, error, estimate) : estimate;
}

BUILTIN float __weft_relaxed_sincos(float x, float* cosx) {
  *cosx = native_cos(x);
  return native_sin(x);
}

BUILTIN float __weft_relaxed_pow(float x, float y) {
  float magnitude = native_powr(fabs(x), y);
  return flipSign(y == 0 ? 1 : magnitude, trunc(0.5f * y) != 0.5f * y ? bitsOf(x) : 0);
}

BUILTIN float __weft_relaxed_pown(float x, int n) { return __weft_relaxed_pow(x, n); }
BUILTIN float __weft_relaxed_powr(float x, float y) { return native_powr(x, y); }

BUILTIN float native_divide(float x, float y) { return x / y; }
BUILTIN float native_recip(float x) { return 1 / x; }
BUILTIN float half_divide(float x, float y) { return x / y; }
BUILTIN float half_powr(float x, float y) { return native_powr(x, y); }

#define SAME_AS(name, other) \
  BUILTIN float name(float x) { return other(x); }

SAME_AS(native_sqrt, sqrt)
SAME_AS(native_tan, tan)

SAME_AS(half_exp, native_exp)
SAME_AS(half_exp2, native_exp2)
SAME_AS(half_exp10, native_exp10)
SAME_AS(half_log, native_log)
SAME_AS(half_log2, native_log2)
SAME_AS(half_log10, native_log10)
SAME_AS(half_recip, native_recip)
SAME_AS(half_rsqrt, native_rsqrt)
SAME_AS(half_sqrt, sqrt)
// Their bound is relative, and holds up to 2^16, so they need the full reduction.
SAME_AS(half_sin, sin)
SAME_AS(half_cos, cos)
SAME_AS(half_tan, tan)

SAME_AS(__weft_relaxed_exp, native_exp)
SAME_AS(__weft_relaxed_exp2, native_exp2)
SAME_AS(__weft_relaxed_exp10, native_exp10)
SAME_AS(__weft_relaxed_sin, native_sin)
SAME_AS(__weft_relaxed_cos, native_cos)
