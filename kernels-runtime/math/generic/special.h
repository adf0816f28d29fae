// The complementary error function and the gamma functions.
#pragma once

#include "exponential.h"

PURE real SLEEF(tgamma_u10)(real);
PURE real SLEEF(lgamma_u10)(real);

// For a >= 0, erfc a is e^(-a^2) times a function that is nearly rational.
BUILTIN real erfc(real x) {
  real a = atMost(fabs(x), BY_TYPE(10.1f, 27.3));
  real ratio = POLYNOMIAL(a, erfcNumerator) / POLYNOMIAL(a, erfcDenominator);
  Exponent k = nearestExponent(a * a, -REAL(M_LOG2E));
  real r = mad(k.value, -LN2_LOW, fma(-a, a, k.value * -LN2_HIGH));
  real tail = scale(ratio * expNearZero(r), k);
  return x < 0 ? 2 - tail : tail;
}

// Zero at the poles.
HELPER int signOfGamma(real x) {
  real whole = floor(x);
  return x > 0 ? 1 : !(x > whole) ? 0 : floor(0.5f * whole) == 0.5f * whole ? 1 : -1;
}

BUILTIN real tgamma(real x) {
  real result = SLEEF(tgamma_u10)(x);
  // SLEEF loses the sign of a result that underflows.
  return result == 0 ? copysign(result, (real)signOfGamma(x)) : result;
}

BUILTIN real lgamma(real x) { return SLEEF(lgamma_u10)(x); }

BUILTIN real lgamma_r(real x, int* sign) {
  *sign = signOfGamma(x);
  return lgamma(x);
}
