// Exponentials and the hyperbolic functions. All write their argument as k ln 2 + r, for an integer
// k and |r| <= (ln 2) / 2, and none has a branch.
#pragma once

#include "real.h"

// Past these, e^x / 4 is still finite while sinh is not, and e^x rounds to zero.
#define EXP_HIGHEST BY_TYPE(89.5f, 710.5)
#define EXP_LOWEST BY_TYPE(-104.5f, -746.0)

// An integer, as a number and in the low bits of a word. The word holds k + 2 * BIAS: the sum of
// the exponent fields of two powers of two whose product is 2^k.
typedef struct {
  real value;
  word fields;
} Exponent;

HELPER Exponent nearestExponent(real x, real factor) {
  real sum = mad(x, factor, ROUNDER + 2 * BIAS);
  return (Exponent){sum - (ROUNDER + 2 * BIAS), bitsOf(sum)};
}

// x * 2^k. Two factors reach all the way to zero and infinity, with one rounding.
HELPER real scale(real x, Exponent k) {
  word first = (k.fields << (FRACTION_BITS - 1)) & EXPONENT_FIELD;
  return x * fromBits(first) * fromBits((k.fields << FRACTION_BITS) - first);
}

HELPER real lessLn2Times(real x, Exponent k) {
  return mad(k.value, -LN2_LOW, mad(k.value, -LN2_HIGH, x));
}

HELPER real expNearZero(real r) { return mad(r, POLYNOMIAL(r, expCoefficients), (real)1); }
HELPER real expm1NearZero(real r) { return mad(r * r, POLYNOMIAL(r, expm1Coefficients), r); }

BUILTIN real exp(real x) {
  x = atLeast(atMost(x, EXP_HIGHEST), EXP_LOWEST);
  Exponent k = nearestExponent(x, REAL(M_LOG2E));
  return scale(expNearZero(lessLn2Times(x, k)), k);
}

HELPER real clampForExp2(real x) { return atLeast(atMost(x, BIAS + 2), -BIAS - FRACTION_BITS - 2); }

BUILTIN real exp2(real x) {
  x = clampForExp2(x);
  Exponent k = nearestExponent(x, 1);
  real r = x - k.value;
  return scale(mad(r, POLYNOMIAL(r, exp2Coefficients), (real)1), k);
}

BUILTIN real exp10(real x) {
  x = atLeast(atMost(x, EXP_HIGHEST * REAL(M_LOG10E)), EXP_LOWEST * REAL(M_LOG10E));
  Exponent k = nearestExponent(x, (real)(M_LN10 / M_LN2));
  real r = mad(k.value, -LOG10_2_LOW, mad(k.value, -LOG10_2_HIGH, x));
  return scale(1 + expm1NearZero(r * REAL(M_LN10)), k);
}

// (e^x - 1) / 4, which is finite wherever expm1, sinh or cosh is. It loses bits of a denormal.
HELPER real quarterExpm1(real x) {
  Exponent k = nearestExponent(x, REAL(M_LOG2E));
  real power = fromBits((k.fields - BIAS - 2) << FRACTION_BITS);
  return mad(power, expm1NearZero(lessLn2Times(x, k)), power - 0.25f);
}

// Whether x is so small that a function with slope 1 at zero returns x itself.
HELPER bool isTiny(real x) { return fabs(x) < twoTo(-FRACTION_BITS - 2); }

BUILTIN real expm1(real x) {
  real result = 4 * quarterExpm1(atLeast(atMost(x, EXP_HIGHEST), -40));
  return isTiny(x) ? x : result;
}

BUILTIN real sinh(real x) {
  real q = quarterExpm1(atMost(fabs(x), EXP_HIGHEST));
  real result = flipSign(2 * (q + q / mad(q, (real)4, (real)1)), bitsOf(x));
  return isTiny(x) ? x : result;
}

BUILTIN real cosh(real x) {
  real q = quarterExpm1(atMost(fabs(x), EXP_HIGHEST)) + 0.25f;
  return mad(q, (real)2, 0.125f / q);
}

BUILTIN real tanh(real x) {
  real a = atMost(2 * fabs(x), 40);
  Exponent k = nearestExponent(a, REAL(M_LOG2E));
  real power = fromBits((k.fields - BIAS) << FRACTION_BITS);
  // An error that grows with k fades as the result nears 1, so one part of ln 2 is enough.
  real e = mad(power, expm1NearZero(mad(k.value, -REAL(M_LN2), a)), power - 1);
  return flipSign(e / (e + 2), bitsOf(x));
}
