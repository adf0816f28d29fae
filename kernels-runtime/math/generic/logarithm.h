// Logarithms and the inverse hyperbolic functions.
#pragma once

#include "real.h"

PURE real SLEEF(log_u10)(real);
PURE real SLEEF(log2_u10)(real);
PURE real SLEEF(log10_u10)(real);

// 2^exponent * (1 + offset), where 1 + offset is between the square roots of 1/2 and 2.
typedef struct {
  real exponent, offset;
} Factors;

// For a positive normal number.
HELPER Factors factorize(real x) {
  word lowest = bitsOf(REAL(M_SQRT1_2));
  word bits = bitsOf(x) - lowest;
  real exponent =
      BY_TYPE((int)bits >> FRACTION_BITS,
              fromBits((bits + bitsOf(1)) >> FRACTION_BITS | bitsOf(ROUNDER)) - (ROUNDER + BIAS));
  return (Factors){exponent, fromBits((bits & FRACTION_FIELD) + lowest) - 1};
}

// log(1 + f) - f + addend. A series in f is too long for double, where one division pays.
HELPER real logTail(real f, real addend) {
  if (BY_TYPE(true, false)) return mad(f * f, POLYNOMIAL(f, logCoefficients), addend);
  real s = f / (2 + f);
  return mad(s, mad(s * s, POLYNOMIAL(s * s, logCoefficients), -f), addend);
}

BUILTIN real log(real x) {
  Factors parts = factorize(x);
  real result = mad(parts.exponent, REAL(M_LN2), logTail(parts.offset, parts.offset));
  if (UNLIKELY(!isPositiveNormal(x))) result = SLEEF(log_u10)(x);
  return result;
}

BUILTIN real log2(real x) {
  Factors parts = factorize(x);
  real result = mad(logTail(parts.offset, parts.offset), REAL(M_LOG2E), parts.exponent);
  if (UNLIKELY(!isPositiveNormal(x))) result = SLEEF(log2_u10)(x);
  return result;
}

BUILTIN real log10(real x) {
  Factors parts = factorize(x);
  real low = logTail(parts.offset, -0.0f) * REAL(M_LOG10E);
  low = mad(parts.offset, REAL(M_LOG10E), mad(parts.exponent, LOG10_2_LOW, low));
  real result = mad(parts.exponent, LOG10_2_HIGH, low);
  if (UNLIKELY(!isPositiveNormal(x))) result = SLEEF(log10_u10)(x);
  return result;
}

// log(1 + x) + doublings * ln 2.
HELPER real log1pDoubled(real x, real doublings) {
  real sum = 1 + x;
  Factors parts = factorize(sum);
  real exponent = parts.exponent + doublings;
  real lost = mad(exponent, LN2_LOW, (x - (sum - 1)) / sum);
  real result = mad(exponent, LN2_HIGH, parts.offset + logTail(parts.offset, lost));
  // The sum is never denormal.
  if (UNLIKELY(!isPositiveNormal(sum))) result = sum == 0 ? -INFINITY : sum < 0 ? NAN : sum;
  return result;
}

BUILTIN real log1p(real x) { return copysign(log1pDoubled(x, 0), x); }

// Past this, sqrt(x^2 + 1) and sqrt(x^2 - 1) both round to x, and the square could overflow.
#define HYPERBOLIC_HUGE 0x1p28f

BUILTIN real asinh(real x) {
  real a = fabs(x);
  bool isHuge = a > HYPERBOLIC_HUGE;
  real argument = a + a * a / (1 + sqrt(mad(a, a, (real)1)));
  return copysign(log1pDoubled(isHuge ? a - 1 : argument, isHuge), x);
}

BUILTIN real acosh(real x) {
  real t = x < 1 ? NAN : x - 1;
  bool isHuge = x > HYPERBOLIC_HUGE;
  return log1pDoubled(isHuge ? t : t + sqrt(mad(t, t, 2 * t)), isHuge);
}

BUILTIN real atanh(real x) {
  real a = fabs(x);
  return copysign(0.5f * log1pDoubled(2 * a / (1 - a), 0), x);
}
