// Powers. x^y is 2^(y log2 x), and an error in the logarithm grows with the product, so the
// logarithm is carried in two parts.
#pragma once

#include "exponential.h"
#include "factors.h"

typedef struct {
  real high, low;
  real rounded;  // Their sum, which unlike `low` stays meaningful when it is infinite.
} Logarithm;

// log2(1 + f) is (2 / ln 2) atanh s, where s = f / (2 + f).
HELPER Logarithm preciseLog2(Factors parts) {
  real f = parts.offset;
  real s = f / (2 + f);
  real lostByDivision = fma(s, -f, mad(s, (real)-2, f));
  real small = mad(s, TWO_OVER_LN2_LOW, lostByDivision * POLYNOMIAL(s, log2SlopeCoefficients));
  real high = mad(s, TWO_OVER_LN2_HIGH, parts.exponent);
  real low = fma(s, TWO_OVER_LN2_HIGH, parts.exponent - high);

  Pair square = exactProduct(s, s);
  Pair cube = exactProduct(square.high, s);
  real series = POLYNOMIAL(square.high, log2Coefficients);
  if (BY_TYPE(true, false)) {
    real tail = mad(cube.high, series, small);
    return (Logarithm){high, low + tail, high + tail};
  }
  // With its wider range, double would show the rounding of the cubic term.
  real sum = mad(cube.high, series, high);
  small = mad(mad(square.low, s, cube.low), series, small);
  return (Logarithm){sum, (low + small) + fma(cube.high, series, high - sum), sum};
}

// 2^(y * logarithm). It is NaN if one factor is zero and the other infinite.
HELPER real raise(Logarithm logarithm, real y) {
  real product = y * logarithm.rounded;
  real clamped = clampForExp2(product);
  Exponent k = nearestExponent(clamped, 1);
  real r = mad(y, logarithm.low, fma(y, logarithm.high, -k.value));
  r = __builtin_islessgreater(product, clamped) ? 0 : r;
  return scale(mad(r, POLYNOMIAL(r, powCoefficients), (real)1), k);
}

BUILTIN real powr(real x, real y) { return raise(preciseLog2(factorize(x)), y); }

// lower/expand_constant_powers.h has already replaced the calls with a small constant y.
BUILTIN real pow(real x, real y) {
  real result = powr(fabs(x), y);
  if (UNLIKELY(hasSignBit(x) | (result != result))) {
    bool isInteger = trunc(y) == y;
    bool isOdd = isInteger & (trunc(0.5f * y) != 0.5f * y);
    if ((fabs(x) == 1) | (y == 0)) result = 1;
    result = flipSign(result, isOdd ? bitsOf(x) : 0);
    if ((x < 0) & (x > -INFINITY) & !isInteger) result = NAN;
  }
  return result;
}

// |x|^(y (1 + excess)), with the sign of x if n is odd.
HELPER real signedPower(real x, real y, real excess, int n) {
  Logarithm logarithm = preciseLog2(factorize(fabs(x)));
  logarithm.low = mad(logarithm.high, excess, logarithm.low);
  return flipSign(raise(logarithm, y), bitsOf(x) & (word)n << (BITS(real) - 1));
}

BUILTIN real pown(real x, int n) {
  // A float cannot hold every int.
  real y = n, excess = BY_TYPE(exactSum(n & ~255, n & 255).low / y, 0);
  real result = signedPower(x, y, excess, n);
  return n == 0 ? 1 : result;
}

BUILTIN real rootn(real x, int n) {
  real y = 1 / (real)n;
  real result = signedPower(x, y, fma(y, -(real)n, (real)1), n);
  return (n == 0) | ((x < 0) & !(n & 1)) ? NAN : result;
}
