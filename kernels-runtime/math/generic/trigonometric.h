// Sines, cosines and tangents. All write their angle as a number of quarter turns plus at most an
// eighth of a turn, so the sine and the cosine of one angle share nearly all their work.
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

HELPER Angle fromHalfTurns(real x) {
  x = mad(rint(0.5f * x), (real)-2, x);
  real sum = mad(x, (real)2, ROUNDER);
  return (Angle){bitsOf(sum), mad(sum - ROUNDER, (real)-0.5f, x) * REAL(M_PI)};
}

HELPER real sinNearZero(real r) {
  // Adding zero makes a zero product positive, so that the result keeps the sign of a zero r.
  return mad(r, mad(r * r, POLYNOMIAL(r * r, sinCoefficients), (real)0), r);
}

HELPER real cosNearZero(real r) { return mad(r * r, POLYNOMIAL(r * r, cosCoefficients), (real)1); }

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

BUILTIN real tan(real x) {
  Angle angle = fromRadians(x);
  real s = sinNearZero(angle.rest), c = cosNearZero(angle.rest);
  real result = (hasOddQuarters(angle) ? -c : s) / (hasOddQuarters(angle) ? s : c);
  if (UNLIKELY(fabs(x) > HUGE_ANGLE)) result = SLEEF(tan_u10)(x);
  return result;
}

// The zeros of sinpi have the sign of x, and those of cospi are positive.
BUILTIN real sinpi(real x) { return flipSign(sine(fromHalfTurns(fabs(x))) + 0, bitsOf(x)); }
BUILTIN real cospi(real x) { return cosine(fromHalfTurns(fabs(x))) + 0; }
BUILTIN real tanpi(real x) { return sinpi(x) / cospi(x); }
