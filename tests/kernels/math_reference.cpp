#include "math_reference.h"

#include <climits>
#include <cmath>
#include <numbers>

namespace weft::test {
namespace {

using Real = long double;
constexpr Real pi = std::numbers::pi_v<Real>;

Real sinpi(Real x) {
  // Folding into [-1/2, 1/2] is exact, and keeps the relative error small beside each zero.
  const Real r = remainderl(x, 2);
  const Real folded = fabsl(r) > 0.5L ? copysignl(1, r) - r : r;
  return folded == 0 ? copysignl(0, x) : sinl(pi * folded);
}

Real cospi(Real x) { return sinl(pi * (0.5L - fabsl(remainderl(x, 2)))); }

Real powr(Real x, Real y) {
  const bool isIndeterminate = (y == 0 && (x == 0 || std::isinf(x))) || (x == 1 && std::isinf(y));
  return x < 0 || std::isunordered(x, y) || isIndeterminate ? NAN : powl(fabsl(x), y);
}

Real rootn(Real x, int n) {
  if (n == 0 || (x < 0 && n % 2 == 0)) return NAN;
  return copysignl(powl(fabsl(x), 1.0L / n), n % 2 == 0 ? 1 : x);
}

Real fractionOf(Real x) {
  int exponent = 0;
  return frexpl(x, &exponent);
}

Real exponentOf(Real x) { return std::isfinite(x) && x != 0 ? logbl(x) + 1 : 0; }

Real lowQuotient(Real x, Real y) {
  if (std::isnan(remainderl(x, y)) || std::isinf(y)) return 0;
  const Real rest = fmodl(fabsl(x), 128 * fabsl(y));
  const int low = static_cast<int>(roundl((rest - remainderl(rest, y)) / fabsl(y))) % 128;
  return std::signbit(x) == std::signbit(y) ? low : -low;
}

Real signOfGamma(Real x) {
  if (x > 0) return 1;
  if (!(x > floorl(x))) return 0;
  return fmodl(floorl(x), 2) == 0 ? 1 : -1;
}

Real byMagnitude(Real x, Real y, bool larger) {
  if (fabsl(x) == fabsl(y) || std::isunordered(x, y)) return larger ? fmaxl(x, y) : fminl(x, y);
  return (fabsl(x) > fabsl(y)) == larger ? x : y;
}

#define IS(value)                              \
  [](const MathArguments& arguments) -> Real { \
    const auto [x, y, z, n] = arguments;       \
    return value;                              \
  }

constexpr float exact = 0.5;

// Adding zero hides the sign of a zero that the specification leaves open.
const MathFunction functions[] = {
    {"fabs(x)", IS(fabsl(x)), exact, exact},
    {"copysign(x, y)", IS(copysignl(x, y)), exact, exact},
    {"ceil(x)", IS(ceill(x)), exact, exact},
    {"floor(x)", IS(floorl(x)), exact, exact},
    {"trunc(x)", IS(truncl(x)), exact, exact},
    {"round(x)", IS(roundl(x)), exact, exact},
    {"rint(x)", IS(rintl(x)), exact, exact},
    {"sqrt(x)", IS(sqrtl(x)), exact, exact},
    {"fma(x, y, z)", IS(fmal(x, y, z)), exact, exact},
    {"fdim(x, y)", IS(fdiml(x, y)), exact, exact},
    {"fmin(x, y) + 0", IS(fminl(x, y) + 0), exact, exact},
    {"fmax(x, y) + 0", IS(fmaxl(x, y) + 0), exact, exact},
    {"minmag(x, y) + 0", IS(byMagnitude(x, y, false) + 0), exact, exact},
    {"maxmag(x, y) + 0", IS(byMagnitude(x, y, true) + 0), exact, exact},
    {"modf(x, &other)", IS(copysignl(std::isinf(x) ? 0 : x - truncl(x), x)), exact, exact},
    {"modf(x, &other), other", IS(truncl(x)), exact, exact},
    {"fract(x, &other), other", IS(floorl(x)), exact, exact},
    {"frexp(x, &i)", IS(fractionOf(x)), exact, exact},
    {"frexp(x, &i), i", IS(exponentOf(x)), exact, exact},
    {"ldexp(x, n)", IS(ldexpl(x, n)), exact, exact},
    {"logb(x)", IS(logbl(x)), exact, exact},
    {"ilogb(x)",
     IS(x == 0             ? INT_MIN
        : std::isfinite(x) ? ilogbl(x)
                           : INT_MAX),
     exact, exact},
    {"fmod(x, y)", IS(fmodl(x, y)), exact, exact},
    {"remainder(x, y)", IS(remainderl(x, y)), exact, exact},
    {"remquo(x, y, &i), i", IS(lowQuotient(x, y)), exact, exact},

    {"exp(x)", IS(expl(x)), 3, 2},
    {"exp2(x)", IS(exp2l(x)), 3, 2},
    {"exp10(x)", IS(powl(10, x)), 3, 2},
    {"expm1(x)", IS(expm1l(x)), 3, 2},
    {"sinh(x)", IS(sinhl(x)), 4, 2},
    {"cosh(x)", IS(coshl(x)), 4, 2},
    {"tanh(x)", IS(tanhl(x)), 5, 2},

    {"log(x)", IS(logl(x)), 3, 2},
    {"log2(x)", IS(log2l(x)), 3, 2},
    {"log10(x)", IS(log10l(x)), 3, 2},
    {"log1p(x)", IS(log1pl(x)), 2, 2},
    {"asinh(x)", IS(asinhl(x)), 4, 2},
    {"acosh(x)", IS(acoshl(x)), 4, 2},
    {"atanh(x)", IS(atanhl(x)), 5, 2},

    {"pow(x, y)", IS(powl(x, y)), 16, 4},
    {"powr(x, y)", IS(powr(x, y)), 16, 4},
    {"pow(x, (T)3)", IS(powl(x, 3)), 16, 4},
    {"pow(x, (T)-1.5)", IS(powl(x, -1.5)), 16, 4},
    {"pow(x, (T)2.25)", IS(powl(x, 2.25)), 16, 4},
    {"pown(x, -5)", IS(powl(x, -5)), 16, 4},
    {"pown(x, n)", IS(powl(x, n)), 16, 4},
    {"rootn(x, n)", IS(rootn(x, n)), 16, 4},
    {"rsqrt(x)", IS(1 / sqrtl(x)), 2, 1},
    {"cbrt(x)", IS(cbrtl(x)), 2, 2},
    {"hypot(x, y)", IS(hypotl(x, y)), 4, 2},

    {"sin(x)", IS(sinl(x)), 4, 2},
    {"cos(x)", IS(cosl(x)), 4, 2},
    {"sincos(x, &other)", IS(sinl(x)), 4, 2},
    {"sincos(x, &other), other", IS(cosl(x)), 4, 2},
    {"tan(x)", IS(tanl(x)), 5, 2},
    {"sinpi(x)", IS(sinpi(x)), 4, 2},
    {"cospi(x)", IS(cospi(x)), 4, 2},
    {"tanpi(x)", IS(sinpi(x) / cospi(x)), 6, 2},

    {"asin(x)", IS(asinl(x)), 4, 2},
    {"acos(x)", IS(acosl(x)), 4, 2},
    {"atan(x)", IS(atanl(x)), 5, 2},
    {"atan2(x, y)", IS(atan2l(x, y)), 6, 2},
    {"asinpi(x)", IS(asinl(x) / pi), 5, 2},
    {"acospi(x)", IS(acosl(x) / pi), 5, 2},
    {"atanpi(x)", IS(atanl(x) / pi), 5, 2},
    {"atan2pi(x, y)", IS(atan2l(x, y) / pi), 6, 2},

    {"erf(x)", IS(erfl(x)), 16, 4},
    {"erfc(x)", IS(erfcl(x)), 16, 4},
    {"tgamma(x)", IS(tgammal(x)), 16, 4},
    // lgamma has no bound. Its zeros below -2 rule out a relative one there.
    {"x < -2 ? 0 : lgamma(x)", IS(x < -2 ? 0 : lgammal(x)), 16, 4},
    {"lgamma_r(x, &i), i", IS(signOfGamma(x)), exact, exact},
};

}  // namespace

std::span<const MathFunction> mathFunctions() { return functions; }

}  // namespace weft::test
