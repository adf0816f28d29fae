// Sines, cosines and tangents. An angle in radians is written as a number of quarter turns plus at
// most an eighth of a turn, so the sine and the cosine of one angle share nearly all their work.
#pragma once

#include "real.h"

PURE real SLEEF(sin_u10)(real);
PURE real SLEEF(cos_u10)(real);
PURE real SLEEF(tan_u10)(real);

// Past this, three parts of pi / 2 are too few.
#define HUGE_ANGLE BY_TYPE(0x1p16f, 0x1p30)

typedef struct {
  word quarters;  // Only the lowest two bits count.
  real rest;
} Angle;

HELPER Angle fromRadians(real x) {
  real sum = mad(x, REAL(M_2_PI), ROUNDER);
  real quarters = sum - ROUNDER;
#pragma unroll
  for (int i = 0; i < 3; i++) x = fma(quarters, -halfPiParts[i], x);
  return (Angle){bitsOf(sum), x};
}

// r (1 + r^2 series).
HELPER real oddSeries(real r, real series) {
  // Adding zero makes a zero product positive, so that the result keeps the sign of a zero r.
  return mad(r, mad(r * r, series, (real)0), r);
}

HELPER real evenSeries(real r, real series) { return mad(r * r, series, (real)1); }

HELPER real sinNearZero(real r) { return oddSeries(r, POLYNOMIAL(r * r, sinCoefficients)); }
HELPER real cosNearZero(real r) { return evenSeries(r, POLYNOMIAL(r * r, cosCoefficients)); }

// Testing the top bit lets it serve as the mask of a blend.
HELPER bool hasOddQuarters(Angle angle) {
  return AS(SIGNED(real), angle.quarters << (BITS(real) - 1)) < 0;
}

HELPER real sine(Angle angle) {
  real s = sinNearZero(angle.rest), c = cosNearZero(angle.rest);
  return flipSign(hasOddQuarters(angle) ? c : s, angle.quarters << (BITS(real) - 2));
}

HELPER real cosine(Angle angle) {
  real s = sinNearZero(angle.rest), c = cosNearZero(angle.rest);
  return flipSign(hasOddQuarters(angle) ? s : c, (angle.quarters + 1) << (BITS(real) - 2));
}

BUILTIN real sin(real x) {
  real result = sine(fromRadians(x));
  if (UNLIKELY(fabs(x) > HUGE_ANGLE)) result = SLEEF(sin_u10)(x);
  return result;
}

BUILTIN real cos(real x) {
  real result = cosine(fromRadians(x));
  if (UNLIKELY(fabs(x) > HUGE_ANGLE)) result = SLEEF(cos_u10)(x);
  return result;
}

BUILTIN real sincos(real x, real* cosx) {
  Angle angle = fromRadians(x);
  real s = sine(angle), c = cosine(angle);
  if (UNLIKELY(fabs(x) > HUGE_ANGLE)) {
    s = SLEEF(sin_u10)(x);
    c = SLEEF(cos_u10)(x);
  }
  *cosx = c;
  return s;
}

HELPER real tangent(Angle angle) {
  real r = angle.rest;
  real rise = oddSeries(r, POLYNOMIAL(r * r, tanRiseCoefficients));
  real run = evenSeries(r, POLYNOMIAL(r * r, tanRunCoefficients));
  return (hasOddQuarters(angle) ? -run : rise) / (hasOddQuarters(angle) ? rise : run);
}

BUILTIN real tan(real x) {
  real result = tangent(fromRadians(x));
  if (UNLIKELY(fabs(x) > HUGE_ANGLE)) result = SLEEF(tan_u10)(x);
  return result;
}

// For |r| <= 1/2. A zero result is positive.
HELPER real sinpiNearZero(real r) {
  return atLeast(atMost(mad(r, POLYNOMIAL(r * r, sinpiCoefficients), (real)0), 1), -1);
}

// Between -1 and 1.
HELPER real lessWholeTurns(real halfTurns) {
  return mad(rint(0.5f * halfTurns), (real)-2, halfTurns);
}

BUILTIN real sinpi(real x) {
  real a = fabs(x);
  // Where a is too large for this to be its parity, the result is zero.
  word parity = bitsOf(a + twoTo(FRACTION_BITS)) << (BITS(real) - 1);
  return flipSign(sinpiNearZero(flipSign(a - rint(a), parity)), bitsOf(x));
}

BUILTIN real cospi(real x) { return sinpiNearZero(0.5f - fabs(lessWholeTurns(x))); }

BUILTIN real tanpi(real x) {
  real a = lessWholeTurns(fabs(x));
  real sum = mad(a, (real)2, ROUNDER);
  real rest = mad(sum - ROUNDER, (real)-0.5f, a) * REAL(M_PI);
  // The signs of the zeros and of the poles alternate.
  real zero = flipSign(0, (bitsOf(sum) + 1) << (BITS(real) - 2));
  return flipSign(tangent((Angle){bitsOf(sum), rest == 0 ? zero : rest}), bitsOf(x));
}
