// The error function and its complement.
#pragma once

#include "exponential.h"

BUILTIN real erf(real x) {
  real a = fabs(x);
  real magnitude = atMost(a * RATIONAL(a * a, erf), 1);
  return flipSign(a > BY_TYPE(3.92f, 5.93) ? 1 : magnitude, bitsOf(x));
}

// For a >= 0, erfc a is e^(-a^2) times a function that is nearly rational.
BUILTIN real erfc(real x) {
  real a = atMost(fabs(x), BY_TYPE(10.1f, 27.3));
  Exponent k = nearestExponent(a * a, -REAL(M_LOG2E));
  real r = mad(k.value, -LN2_LOW, fma(-a, a, k.value * -LN2_HIGH));
  // Raised by 2^64, the power is normal even where the result is not.
  real power = fromBits((k.fields - BIAS + 64) << FRACTION_BITS);
  real tail = RATIONAL(a, erfc) * 0x1p-64f * expNearZero(r) * power;
  return hasSignBit(x) ? 2 - tail : tail;
}
