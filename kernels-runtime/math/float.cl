// The maths functions for float: the constants that generic/ needs, and the functions that have a
// method of their own in this type. docs/maths.md says how the coefficients were fitted.

typedef float real;
#define SIGNED_real int
#define BY_TYPE(forFloat, forDouble) forFloat

// Each high part is short enough that its product with an exponent is exact.
#define LN2_HIGH 0x1.62e4p-1f
#define LN2_LOW 0x1.7f7d1cp-20f
#define LOG10_2_HIGH 0x1.344p-2f
#define LOG10_2_LOW 0x1.3509f8p-18f
// All are positive, so that taking none of them from -0 leaves -0.
static constant float halfPiParts[] = {0x1.921fb4p0f, 0x1.4442dp-24f, 0x1.846988p-48f};

// (e^r - 1) / r, for |r| <= (ln 2) / 2.
static constant float expCoefficients[] = {0.9999997f, 0.4999915f, 0.16667648f, 0.041897856f,
                                           0.008289728f};
// (2^r - 1) / r, for |r| <= 1/2.
static constant float exp2Coefficients[] = {0.693147f, 0.24022247f, 0.05550711f, 0.009671291f,
                                            0.0013269528f};
// (e^r - 1 - r) / r^2, for |r| <= (ln 2) / 2.
static constant float expm1Coefficients[] = {0.49999997f, 0.16666546f, 0.04166744f, 0.008366259f,
                                             0.0013870221f};
// (log(1 + f) - f) / f^2, for sqrt(1/2) <= 1 + f <= sqrt(2).
static constant float logCoefficients[] = {-0.4999999f,  0.33333945f, -0.25001776f, 0.19962241f,
                                           -0.16570316f, 0.1491635f,  -0.14307678f, 0.08738732f};
// (2 atanh(u / 2) - u) / u^3 in powers of u^2, for |u| <= 0.3432.
static constant float powCoefficients[] = {0.08333347f, 0.012492995f, 0.0023336562f};
// (sin r - r) / r^3 in powers of r^2, for |r| up to a little over pi / 4.
static constant float sinCoefficients[] = {-0.16666654f, 0.008332106f, -0.00019507886f};
// (cos r - 1) / r^2, likewise.
static constant float cosCoefficients[] = {-0.49999878f, 0.041655347f, -0.0013586077f};
// (asin s - s) / s^3 in powers of s^2, for |s| <= 1/2.
static constant float asinCoefficients[] = {0.16666754f, 0.07495252f, 0.045476045f, 0.024152057f,
                                            0.042211886f};
// (atan t - t) / t^3 in powers of t^2, for |t| <= 1.
static constant float atanCoefficients[] = {-0.33332393f,  0.19974227f,  -0.14041394f, 0.09968637f,
                                            -0.060205266f, 0.024735468f, -0.004822902f};
// e^(a^2) erfc a, for 0 <= a <= 10.1.
static constant float erfcNumerator[] = {1.0f, 1.0223753f, 0.47679088f, 0.095890895f};
static constant float erfcDenominator[] = {1.0f, 2.1507359f, 1.9038892f, 0.8445154f, 0.16998212f};
// (erf x) / x in powers of x^2, for |x| <= 3.92.
static constant float erfNumerator[] = {1.1283791f,    0.19056769f,    0.05276645f,
                                        0.0037715898f, 0.00028484996f, 2.0466036e-06f};
static constant float erfDenominator[] = {1.0f,        0.50221896f,   0.11417249f,
                                          0.01498126f, 0.0011636766f, 3.805406e-05f};

#include "generic/erfc.h"
#include "generic/exact.h"
#include "generic/exponential.h"
#include "generic/inverse_trigonometric.h"
#include "generic/logarithm.h"
#include "generic/power.h"
#include "generic/trigonometric.h"

PURE float __weft_each_rsqrt(float);

BUILTIN float rsqrt(float x) {
  // Newton's step alone would leave over 3 ulp of an 11-bit estimate; this one is of second order.
  float estimate = __weft_each_rsqrt(x);
  float error = mad(x * estimate, -estimate, 1.0f);
  float step = estimate * error;
  float result = mad(step, mad(error, 0.375f, 0.5f), estimate);
  // Zeros, denormals and infinities all give a step that is NaN or minus infinity.
  if (UNLIKELY(!(step > -INFINITY))) result = 1 / sqrt(x);
  return result;
}

BUILTIN float erf(float x) {
  float a = fabs(x);
  float ratio = POLYNOMIAL(a * a, erfNumerator) / POLYNOMIAL(a * a, erfDenominator);
  return copysign(a > 3.92f ? 1 : atMost(a * ratio, 1), x);
}
