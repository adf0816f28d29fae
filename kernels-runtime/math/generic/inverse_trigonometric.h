// Inverse sines, cosines and tangents, in radians and in half turns. None has a branch.
#pragma once

#include "real.h"

typedef struct {
  real perRadian, halfTurn;
} Unit;

#define RADIANS ((Unit){1, REAL(M_PI)})
#define HALF_TURNS ((Unit){REAL(M_1_PI), 1})

// Up to a = 1/2 this is asin a. From there on it is (acos a) / 2, or asin sqrt((1 - a) / 2).
HELPER real foldedArcsine(real a, Unit unit) {
  real square = a > 0.5f ? mad(a, (real)-0.5f, (real)0.5f) : a * a;
  real s = a > 0.5f ? sqrt(square) : a;
  return mad(s * square, POLYNOMIAL(square, asinCoefficients), s) * unit.perRadian;
}

HELPER real arcsine(real x, Unit unit) {
  real folded = foldedArcsine(fabs(x), unit);
  return copysign(fabs(x) > 0.5f ? mad(folded, (real)-2, unit.halfTurn / 2) : folded, x);
}

HELPER real arccosine(real x, Unit unit) {
  real folded = copysign(foldedArcsine(fabs(x), unit), x);
  real outer = mad(folded, (real)2, x < 0 ? unit.halfTurn : 0);
  return fabs(x) > 0.5f ? outer : unit.halfTurn / 2 - folded;
}

// The angle of a slope that is t or, if it is steep, 1 / t.
HELPER real angleOfSlope(real t, bool isSteep, Unit unit) {
  real angle = mad(t * (t * t), RATIONAL(t * t, atan), t) * unit.perRadian;
  return isSteep ? unit.halfTurn / 2 - angle : angle;
}

HELPER real arctangent(real x, Unit unit) {
  real a = fabs(x);
  return flipSign(angleOfSlope(atMost(a, 1) / atLeast(a, 1), a > 1, unit), bitsOf(x));
}

HELPER real angleOfPoint(real y, real x, Unit unit) {
  real height = fabs(y), width = fabs(x);
  real slope = atMost(height, width) / atLeast(width, height);
  // Two zeros count as a slope of 0, and two infinities as a slope of 1.
  real otherwise = atMost(height + width, 1);
  real angle = angleOfSlope(slope == slope ? slope : otherwise, height > width, unit);
  return flipSign(hasSignBit(x) ? unit.halfTurn - angle : angle, bitsOf(y));
}

BUILTIN real asin(real x) { return arcsine(x, RADIANS); }
BUILTIN real asinpi(real x) { return arcsine(x, HALF_TURNS); }
BUILTIN real acos(real x) { return arccosine(x, RADIANS); }
BUILTIN real acospi(real x) { return arccosine(x, HALF_TURNS); }
BUILTIN real atan(real x) { return arctangent(x, RADIANS); }
BUILTIN real atanpi(real x) { return arctangent(x, HALF_TURNS); }
BUILTIN real atan2(real y, real x) { return angleOfPoint(y, x, RADIANS); }
BUILTIN real atan2pi(real y, real x) { return angleOfPoint(y, x, HALF_TURNS); }
