// Logarithms and the inverse hyperbolic functions.
#pragma once

#include "factors.h"

// log(1 + f) - f + addend. A series in f is too long for double, where one division pays.
HELPER real logTail(real f, real addend) {
  if (BY_TYPE(true, false)) return mad(f * f, POLYNOMIAL(f, logCoefficients), addend);
  real s = f / (2 + f);
  return mad(s, mad(s * s, POLYNOMIAL(s * s, logCoefficients), -f), addend);
}

BUILTIN real log(real x) {
  Factors parts = factorize(x);
  return mad(parts.exponent, REAL(M_LN2), logTail(parts.offset, parts.offset));
}

BUILTIN real log2(real x) {
  Factors parts = factorize(x);
  return mad(logTail(parts.offset, parts.offset), REAL(M_LOG2E), parts.exponent);
}

BUILTIN real log10(real x) {
  Factors parts = factorize(x);
  real low = logTail(parts.offset, -0.0f) * REAL(M_LOG10E);
  low = mad(parts.offset, REAL(M_LOG10E), mad(parts.exponent, LOG10_2_LOW, low));
  return mad(parts.exponent, LOG10_2_HIGH, low);
}

// log(1 + x) + doublings * ln 2.
HELPER real log1pDoubled(real x, real doublings) {
  real sum = 1 + x;
  Factors parts = factorizeNormal(sum);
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
