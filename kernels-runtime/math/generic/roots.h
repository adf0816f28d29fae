// Reciprocal square roots, cube roots and hypot.
#pragma once

#include "real.h"

PURE float __weft_each_rsqrt(float);

// An estimate e leaves the error h = 1 - x e^2, and the root is e (1 - h)^(-1/2).
BUILTIN real rsqrt(real x) {
  real estimate = __weft_each_rsqrt(x);
  real error = mad(x * estimate, -estimate, (real)1);
  real step = estimate * error;
  real result = mad(step, POLYNOMIAL(error, rsqrtCoefficients), estimate);
  // Outside the normal floats, the estimate may be zero or infinite. AVX-512 has one for a
  // denormal, but a double loses too many bits on the way there for the polynomial's range.
  bool isClose = BY_TYPE(step > -INFINITY, fabs(error) <= 0.00075);
  if (UNLIKELY(!isClose)) result = 1 / sqrt(x);
  return result;
}

// a^(-1/3) to within 4%, for a normal number, whose bits are nearly its logarithm.
HELPER real estimateInverseCbrt(real a) {
  const int shift = BITS(real) - FRACTION_BITS;
  const real base = twoTo(FRACTION_BITS), perDoubling = twoTo(FRACTION_BITS - shift);
  const real start = base * 4 / 3 + ((real)BIAS * 4 / 3 - 0.068f) * perDoubling;
  return fromBits(bitsOf(mad(fromBits(bitsOf(a) >> shift | bitsOf(base)), -(real)1 / 3, start))
                  << shift);
}

BUILTIN real cbrt(real x) {
  // ((1 - h)^(-1/3) - 1) / h to 18 bits for |h| <= 0.11, and the series of ((1 - h)^(-2/3) - 1) /
  // h.
  static constant real first[] = {0.33332565f, 0.22367804f, 0.1749991f};
  static constant real second[] = {(real)2 / 3, (real)5 / 9, (real)40 / 81};

  bool isDenormal = fabs(x) < SMALLEST_NORMAL;
  real a = fabs(x) * (isDenormal ? 0x1p54f : 1);
  real inverse = estimateInverseCbrt(a);
  real error = mad(a * inverse, -inverse * inverse, (real)1);
  inverse = mad(inverse * error, POLYNOMIAL(error, first), inverse);

  real root = a * inverse * inverse;
  error = mad(root, -inverse, (real)1);
  root = mad(root * error, polynomial(error, second, BY_TYPE(1, 3)), root);
  return a == INFINITY ? x : flipSign(root * (isDenormal ? 0x1p-18f : 1), bitsOf(x));
}

BUILTIN real hypot(real x, real y) {
  real sum = mad(x, x, y * y);
  real factor = 1;
  if (UNLIKELY(!isFiniteFrom(sum, CLEAR_OF_DENORMALS))) {
    real down = BY_TYPE(0x1p-96f, 0x1p-768), up = 1 / down;
    real inverse = sum > 1 ? down : up;
    factor = sum > 1 ? up : down;
    sum = mad(x * inverse, x * inverse, (y * inverse) * (y * inverse));
    // An infinity wins even over a NaN.
    if ((fabs(x) == INFINITY) | (fabs(y) == INFINITY)) sum = INFINITY;
  }
  return sqrt(sum) * factor;
}
