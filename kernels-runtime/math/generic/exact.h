// The functions that are exact or correctly rounded: rounding, comparing, taking numbers apart and
// remainders.
#pragma once

#include "real.h"

BUILTIN real fabs(real x) { return __builtin_elementwise_abs(x); }
BUILTIN real copysign(real x, real y) { return __builtin_elementwise_copysign(x, y); }

BUILTIN real mad(real a, real b, real c) {
#pragma OPENCL FP_CONTRACT ON
  return a * b + c;
}

BUILTIN real ceil(real x) { return __builtin_elementwise_ceil(x); }
BUILTIN real floor(real x) { return __builtin_elementwise_floor(x); }
BUILTIN real trunc(real x) { return __builtin_elementwise_trunc(x); }
BUILTIN real round(real x) { return __builtin_elementwise_round(x); }
BUILTIN real rint(real x) { return __builtin_elementwise_roundeven(x); }
BUILTIN real sqrt(real x) { return __builtin_elementwise_sqrt(x); }
BUILTIN real fma(real a, real b, real c) { return __builtin_elementwise_fma(a, b, c); }
// The code tests the first operand for NaN, and that test leaves the loop if y is a fixed bound.
BUILTIN real fmin(real x, real y) { return __builtin_elementwise_min(y, x); }
BUILTIN real fmax(real x, real y) { return __builtin_elementwise_max(y, x); }
BUILTIN real fdim(real x, real y) { return x <= y ? 0 : x - y; }

// The one of x and y with the greater rank, or `tie` if neither has.
HELPER real byRank(real x, real y, real xRank, real yRank, real tie) {
  real other = yRank > xRank ? y : tie;
  return xRank > yRank ? x : other;
}

BUILTIN real maxmag(real x, real y) { return byRank(x, y, fabs(x), fabs(y), fmax(x, y)); }
BUILTIN real minmag(real x, real y) { return byRank(x, y, fabs(y), fabs(x), fmin(x, y)); }

BUILTIN real modf(real x, real* whole) {
  *whole = trunc(x);
  return copysign(fabs(x) == INFINITY ? 0 : x - trunc(x), x);
}

BUILTIN real fract(real x, real* whole) {
  *whole = floor(x);
  real fraction = atMost(x - floor(x), fromBits(bitsOf(1) - 1));
  return x == 0 || fabs(x) == INFINITY ? copysign((real)0, x) : fraction;
}

BUILTIN real frexp(real x, int* exponent) {
  bool isDenormal = fabs(x) < SMALLEST_NORMAL;
  word bits = bitsOf(isDenormal ? x * twoTo(FRACTION_BITS) : x);
  int field = (bits & EXPONENT_FIELD) >> FRACTION_BITS;
  bool isOrdinary = field != 0 && field != 2 * BIAS + 1;
  *exponent = isOrdinary ? field - (BIAS - 1) - (isDenormal ? FRACTION_BITS : 0) : 0;
  return isOrdinary ? fromBits((bits & ~EXPONENT_FIELD) | bitsOf(0.5f)) : x;
}

HELPER real ldexpInSteps(real x, int n) {
  // Starting from the fraction makes the first product exact, so a denormal is rounded only once.
  int exponent;
  real fraction = frexp(x, &exponent);
  int total = __builtin_elementwise_add_sat(exponent, n);
  total = __builtin_elementwise_min(__builtin_elementwise_max(total, 4 - 2 * BIAS), 2 * BIAS);
  return fraction * twoTo(total >> 1) * twoTo(total - (total >> 1));
}

BUILTIN real ldexp(real x, int n) {
  real result = x * twoTo(n);
  if (UNLIKELY(n <= -BIAS || n > BIAS)) result = ldexpInSteps(x, n);
  return result;
}

BUILTIN int ilogb(real x) {
  int exponent;
  frexp(x, &exponent);
  if (x != x) return FP_ILOGBNAN;
  return x == 0 ? FP_ILOGB0 : fabs(x) == INFINITY ? INT_MAX : exponent - 1;
}

BUILTIN real logb(real x) {
  int exponent;
  frexp(x, &exponent);
  return x == 0 ? -INFINITY : fabs(x) < INFINITY ? exponent - 1 : fabs(x);
}

// Takes as many whole `step`s from `*rest` as fit, and returns how many. That number must be one
// that `real` can hold.
HELPER real takeMultiples(real* rest, real step) {
  real count = trunc(*rest / step);
  real left = count == 0 ? *rest : fma(-count, step, *rest);
  // The division may have rounded up to the next integer.
  *rest = left < 0 ? left + step : left;
  return left < 0 ? count - 1 : count;
}

// a mod `divisor`, by long division with nearly a whole significand for a digit.
HELPER real longRemainder(real a, real divisor) {
  int exponent;
  real digitStep = frexp(divisor, &exponent) * twoTo(3 - FRACTION_BITS);
  real rest = a < INFINITY && divisor > 0 ? a : NAN;
  while (rest >= divisor) {
    real step = atLeast(digitStep * fromBits(bitsOf(rest) & EXPONENT_FIELD), divisor);
    bool isTiny = step < CLEAR_OF_DENORMALS;
    real scale = isTiny ? 0x1p64f : 1;
    rest *= scale;
    takeMultiples(&rest, step * scale);
    rest *= isTiny ? 0x1p-64f : 1;
  }
  return rest;
}

// |x| mod `divisor`.
HELPER real modulo(real x, real divisor) {
  real rest = fabs(x);
  if (UNLIKELY(!(takeMultiples(&rest, divisor) < twoTo(FRACTION_BITS)) |
               (divisor < CLEAR_OF_DENORMALS)))
    rest = longRemainder(fabs(x), divisor);
  return rest;
}

BUILTIN real fmod(real x, real y) { return copysign(modulo(x, fabs(y)), x); }

BUILTIN real remquo(real x, real y, int* quotient) {
  // The lowest seven bits of the quotient are wanted.
  real divisor = fabs(y);
  real rest = modulo(x, 128 * divisor);
  real count = takeMultiples(&rest, divisor);
  int low = count == count ? (int)count : 0;
  if (2 * rest > divisor || (2 * rest == divisor && (low & 1))) {
    rest -= divisor;
    low = (low + 1) & 127;
  }
  *quotient = (bitsOf(x) ^ bitsOf(y)) & SIGN_BIT ? -low : low;
  return flipSign(rest, bitsOf(x));
}

BUILTIN real remainder(real x, real y) {
  real a = fabs(x), divisor = fabs(y);
  real rest = fma(rint(a / divisor), -divisor, a);
  real result = flipSign(rest, bitsOf(x));
  // Only a rest of under half the divisor shows that the quotient was rounded rightly.
  int quotient;
  if (UNLIKELY(!(2 * fabs(rest) < divisor))) result = remquo(x, y, &quotient);
  return result;
}
