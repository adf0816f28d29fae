// The complementary error function.
#pragma once

#include "exponential.h"

// For a >= 0, erfc a is e^(-a^2) times a function that is nearly rational.
BUILTIN real erfc(real x) {
  real a = atMost(fabs(x), BY_TYPE(10.1f, 27.3));
  real ratio = POLYNOMIAL(a, erfcNumerator) / POLYNOMIAL(a, erfcDenominator);
  Exponent k = nearestExponent(a * a, -REAL(M_LOG2E));
  real r = mad(k.value, -LN2_LOW, fma(-a, a, k.value * -LN2_HIGH));
  real tail = scale(ratio * expNearZero(r), k);
  return x < 0 ? 2 - tail : tail;
}
