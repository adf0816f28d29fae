// Powers and roots. x^y is e^(y log x), and an error in the logarithm grows with the product, so
// both are carried as pairs.
#pragma once

#include "exponential.h"
#include "logarithm.h"

PURE real SLEEF(cbrt_u10)(real);

// log x for a finite x > 0, from log(1 + f) = u + u^3 / 12 + ..., where u = 2f / (2 + f).
HELPER Pair logAsPair(real x) {
  bool isDenormal = x < SMALLEST_NORMAL;
  Factors parts = factorize(isDenormal ? x * twoTo(FRACTION_BITS) : x);
  real exponent = parts.exponent - (isDenormal ? FRACTION_BITS : 0);

  real f = parts.offset;
  real inverse = 1 / mad(f, (real)0.5f, (real)1);
  real u = f * inverse;
  real uLow = fma(u, -0.5f * f, f - u) * inverse;

  Pair square = exactProduct(u, u);
  Pair cube = exactProduct(square.high, u);
  real series = POLYNOMIAL(square.high, powCoefficients);
  Pair sum = exactSum(exponent * LN2_HIGH, u);
  real low = mad(mad(square.high, (real)0.25f, (real)1), uLow, mad(exponent, LN2_LOW, sum.low));
  if (BY_TYPE(true, false)) return exactSum(sum.high, mad(cube.high, series, low));

  // With its wider range, double would show the rounding of the cubic term.
  real high = fma(cube.high, series, sum.high);
  low += fma(cube.high, series, sum.high - high);
  return exactSum(high, mad(mad(square.low, u, cube.low), series, low));
}

HELPER real expOfPair(Pair x) {
  real high = atLeast(atMost(x.high, EXP_HIGHEST), EXP_LOWEST);
  Exponent k = nearestExponent(high, REAL(M_LOG2E));
  real r = lessLn2Times(high, k) + (high == x.high ? x.low : 0);
  return scale(1 + expm1NearZero(r), k);
}

HELPER Pair times(Pair x, real y) {
  Pair product = exactProduct(x.high, y);
  return (Pair){product.high, mad(x.low, y, product.low)};
}

HELPER bool isPositiveFinite(real x) { return bitsOf(x) - 1 < EXPONENT_FIELD - 1; }

// |x|^y for an x that is zero, infinite or NaN. It is NaN if y is zero.
HELPER real limitOfPower(real x, real y) {
  real exponent = y * (x == 0 ? -INFINITY : fabs(x));
  return exponent < 0 ? 0 : exponent;
}

BUILTIN real powr(real x, real y) {
  real result = expOfPair(times(logAsPair(x), y));
  if (UNLIKELY(!isPositiveFinite(x))) result = x < 0 ? NAN : limitOfPower(x, y);
  return result;
}

BUILTIN real pow(real x, real y) {
  // Programs often square this way, with a constant that removes all the rest.
  if (UNLIKELY(y == 2)) return x * x;

  real a = fabs(x);
  real result = expOfPair(times(logAsPair(a), y));
  if (UNLIKELY(!isPositiveFinite(x) | !(fabs(y) < INFINITY))) {
    bool isInteger = trunc(y) == y;
    bool isOdd = isInteger & (trunc(0.5f * y) != 0.5f * y);
    result = a == 1 || y == 0 ? 1 : isPositiveFinite(a) ? result : limitOfPower(x, y);
    result = flipSign(result, isOdd ? bitsOf(x) : 0);
    if ((x < 0) & (x > -INFINITY) & !isInteger) result = NAN;
  }
  return result;
}

// x^n or its nth root, given that of |x| for the case that x is finite and not zero.
HELPER real finishIntegerPower(real magnitude, real x, int n) {
  magnitude = isPositiveFinite(fabs(x)) ? magnitude : limitOfPower(x, n);
  return flipSign(magnitude, n & 1 ? bitsOf(x) : 0);
}

BUILTIN real pown(real x, int n) {
  if (UNLIKELY(n == 2)) return x * x;

  // A float cannot hold every int.
  Pair y = BY_TYPE(exactSum(n & ~255, n & 255), ((Pair){n, 0}));
  Pair logarithm = logAsPair(fabs(x));
  Pair product = times(logarithm, y.high);
  product.low = mad(logarithm.high, y.low, product.low);
  return n == 0 ? 1 : finishIntegerPower(expOfPair(product), x, n);
}

BUILTIN real rootn(real x, int n) {
  Pair logarithm = logAsPair(fabs(x));
  real high = logarithm.high / n;
  real low = (fma(-high, (real)n, logarithm.high) + logarithm.low) / n;
  real result = finishIntegerPower(expOfPair((Pair){high, low}), x, n);
  return n == 0 || (x < 0 && !(n & 1)) ? NAN : result;
}

BUILTIN real cbrt(real x) { return SLEEF(cbrt_u10)(x); }

BUILTIN real hypot(real x, real y) {
  real sum = mad(x, x, y * y);
  real factor = 1;
  if (UNLIKELY(!isPositiveNormal(sum))) {
    real down = BY_TYPE(0x1p-96f, 0x1p-768), up = 1 / down;
    real inverse = sum > 1 ? down : up;
    factor = sum > 1 ? up : down;
    sum = mad(x * inverse, x * inverse, (y * inverse) * (y * inverse));
    // An infinity wins even over a NaN.
    if ((fabs(x) == INFINITY) | (fabs(y) == INFINITY)) sum = INFINITY;
  }
  return sqrt(sum) * factor;
}
