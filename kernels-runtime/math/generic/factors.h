// The first step of every logarithm.
#pragma once

#include "real.h"

// 2^exponent * (1 + offset), where 1 + offset is between the square roots of 1/2 and 2.
typedef struct {
  real exponent, offset;
} Factors;

HELPER Factors factorizeNormal(real x) {
  word lowest = bitsOf(REAL(M_SQRT1_2));
  word bits = bitsOf(x) + BY_TYPE(0, bitsOf(1)) - lowest;
  real exponent = BY_TYPE((int)bits >> FRACTION_BITS,
                          fromBits(bits >> FRACTION_BITS | bitsOf(ROUNDER)) - (ROUNDER + BIAS));
  return (Factors){exponent, fromBits((bits & FRACTION_FIELD) + lowest) - 1};
}

// For all but the positive normal numbers. The offset is always finite, so a logarithm that is
// infinite or NaN comes from the exponent alone.
HELPER Factors factorizeOther(real x) {
  Factors parts = factorizeNormal(x * twoTo(FRACTION_BITS));
  // The root of a denormal is lost in the sum, and any other root is what the logarithm should be.
  real exponent = parts.exponent - FRACTION_BITS + sqrt(x);
  return (Factors){x == 0 ? -INFINITY : exponent, parts.offset};
}

HELPER Factors factorize(real x) {
  Factors parts = factorizeNormal(x);
  if (UNLIKELY(!isPositiveNormal(x))) parts = factorizeOther(x);
  return parts;
}
