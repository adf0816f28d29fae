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

// The angle of the point (x, y), which is in the first quadrant.
HELPER real firstQuadrantAngle(real y, real x, Unit unit) {
  bool isSteep = y > x;
  real t = (isSteep ? x : y) / (isSteep ? y : x);
  real angle = mad(t * (t * t), POLYNOMIAL(t * t, atanCoefficients), t) * unit.perRadian;
  // Two zeros or two infinities have no ratio.
  if (x == y) angle = x == 0 ? 0 : unit.halfTurn / 4;
  return isSteep ? unit.halfTurn / 2 - angle : angle;
}

HELPER real arctangent(real y, real x, Unit unit) {
  real angle = firstQuadrantAngle(fabs(y), fabs(x), unit);
  return flipSign(bitsOf(x) & SIGN_BIT ? unit.halfTurn - angle : angle, bitsOf(y));
}

BUILTIN real asin(real x) { return arcsine(x, RADIANS); }
BUILTIN real asinpi(real x) { return arcsine(x, HALF_TURNS); }
BUILTIN real acos(real x) { return arccosine(x, RADIANS); }
BUILTIN real acospi(real x) { return arccosine(x, HALF_TURNS); }
BUILTIN real atan(real x) { return arctangent(x, 1, RADIANS); }
BUILTIN real atanpi(real x) { return arctangent(x, 1, HALF_TURNS); }
BUILTIN real atan2(real y, real x) { return arctangent(y, x, RADIANS); }
BUILTIN real atan2pi(real y, real x) { return arctangent(y, x, HALF_TURNS); }
