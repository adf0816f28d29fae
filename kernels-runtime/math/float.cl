// The maths functions for float: the constants that generic/ needs. docs/maths.md says how the
// coefficients were fitted.

typedef float real;
#define SIGNED_real int
#define BY_TYPE(forFloat, forDouble) forFloat

// Each high part is short enough that its product with an exponent is exact.
#define LN2_HIGH 0x1.62e4p-1f
#define LN2_LOW 0x1.7f7d1cp-20f
#define LOG10_2_HIGH 0x1.344p-2f
#define LOG10_2_LOW 0x1.3509f8p-18f
#define TWO_OVER_LN2_HIGH 0x1.715476p1f
#define TWO_OVER_LN2_LOW 3.851926e-8f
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
// (2 / ln 2) (atanh s - s) / s^3 in powers of s^2, for |s| <= 0.1716.
static constant float log2Coefficients[] = {0.96179825f, 0.5767565f, 0.43090332f};
// Roughly 1 / ((1 + s) ln 2), likewise but in powers of s.
static constant float log2SlopeCoefficients[] = {1.4642506f, -1.4642285f};
#define powCoefficients exp2Coefficients
// ((1 - h)^(-1/2) - 1) / h, for |h| <= 0.00075.
static constant float rsqrtCoefficients[] = {0.5f, 0.375f};
// (sin r - r) / r^3 in powers of r^2, for |r| up to a little over pi / 4.
static constant float sinCoefficients[] = {-0.16666654f, 0.008332106f, -0.00019507886f};
// (cos r - 1) / r^2, likewise.
static constant float cosCoefficients[] = {-0.49999878f, 0.041655347f, -0.0013586077f};
// Take the place of those two in a ratio that is tan r.
static constant float tanRiseCoefficients[] = {-0.07163424f, -0.0016680874f};
static constant float tanRunCoefficients[] = {-0.40496892f};
// (sin pi r) / r in powers of r^2, for |r| <= 1/2. At 1/2 it rounds to exactly 2.
static constant float sinpiCoefficients[] = {3.1415927f, -5.167718f, 2.5502005f, -0.5989648f,
                                             0.07886541f};
// (asin s - s) / s^3 in powers of s^2, for |s| <= 1/2.
static constant float asinCoefficients[] = {0.16666754f, 0.07495252f, 0.045476045f, 0.024152057f,
                                            0.042211886f};
// (atan t - t) / t^3 in powers of t^2, for |t| <= 1. It makes atan 1 the nearest value to pi / 4.
static constant float atanNumerator[] = {-0.3333235f,   0.19973326f, -0.14034952f, 0.099476464f,
                                         -0.059862077f, 0.0244613f,  -0.00473774f};
static constant float atanDenominator[] = {1.0f};
// e^(a^2) erfc a, for 0 <= a <= 10.1.
static constant float erfcNumerator[] = {1.0f, 1.0223753f, 0.47679088f, 0.095890895f};
static constant float erfcDenominator[] = {1.0f, 2.1507359f, 1.9038892f, 0.8445154f, 0.16998212f};
// (erf x) / x in powers of x^2, for |x| <= 3.92.
static constant float erfNumerator[] = {1.1283791f,    0.19056769f,    0.05276645f,
                                        0.0037715898f, 0.00028484996f, 2.0466036e-06f};
static constant float erfDenominator[] = {1.0f,        0.50221896f,   0.11417249f,
                                          0.01498126f, 0.0011636766f, 3.805406e-05f};

#include "generic/error_function.h"
#include "generic/exact.h"
#include "generic/exponential.h"
#include "generic/inverse_trigonometric.h"
#include "generic/logarithm.h"
#include "generic/power.h"
#include "generic/roots.h"
#include "generic/trigonometric.h"
