// The symbols of host_symbols.cpp, but for SLEEF's, in the calling convention of generated code.
#include <cmath>
#include <cstring>

#include "support/kernel_abi.h"

// NOLINTBEGIN(bugprone-macro-parentheses, bugprone-reserved-identifier)
#define DEFINE(name, parameters, value) \
  WEFT_KERNEL_ABI auto forKernels_##name parameters->decltype(value) { return value; }

using Signed = __int128;
using Unsigned = unsigned __int128;

extern "C" {

DEFINE(memcpy, (void* to, const void* from, size_t size), std::memcpy(to, from, size))
DEFINE(memmove, (void* to, const void* from, size_t size), std::memmove(to, from, size))
DEFINE(memset, (void* to, int byte, size_t size), std::memset(to, byte, size))
DEFINE(memcmp, (const void* a, const void* b, size_t size), std::memcmp(a, b, size))
DEFINE(bcmp, (const void* a, const void* b, size_t size), std::memcmp(a, b, size))

DEFINE(__powisf2, (float x, int n), __builtin_powif(x, n))
DEFINE(__powidf2, (double x, int n), __builtin_powi(x, n))
DEFINE(__divti3, (Signed a, Signed b), a / b)
DEFINE(__udivti3, (Unsigned a, Unsigned b), a / b)
DEFINE(__modti3, (Signed a, Signed b), a % b)
DEFINE(__umodti3, (Unsigned a, Unsigned b), a % b)
DEFINE(__fixsfti, (float x), static_cast<Signed>(x))
DEFINE(__fixdfti, (double x), static_cast<Signed>(x))
DEFINE(__fixunssfti, (float x), static_cast<Unsigned>(x))
DEFINE(__fixunsdfti, (double x), static_cast<Unsigned>(x))
DEFINE(__floattisf, (Signed n), static_cast<float>(n))
DEFINE(__floattidf, (Signed n), static_cast<double>(n))
DEFINE(__floatuntisf, (Unsigned n), static_cast<float>(n))
DEFINE(__floatuntidf, (Unsigned n), static_cast<double>(n))
DEFINE(__extendhfsf2, (_Float16 x), static_cast<float>(x))
DEFINE(__extendhfdf2, (_Float16 x), static_cast<double>(x))
DEFINE(__truncsfhf2, (float x), static_cast<_Float16>(x))
DEFINE(__truncdfhf2, (double x), static_cast<_Float16>(x))

#define LIBM_FOR(Real, f)                                                  \
  DEFINE(fma##f, (Real a, Real b, Real c), std::fma(a, b, c))              \
  DEFINE(ldexp##f, (Real x, int n), std::ldexp(x, n))                      \
  DEFINE(frexp##f, (Real x, int* n), std::frexp(x, n))                     \
  DEFINE(modf##f, (Real x, Real * whole), std::modf(x, whole))             \
  DEFINE(lround##f, (Real x), std::llround(x))                             \
  DEFINE(exp10##f, (Real x), static_cast<Real>(std::pow(10.0, double{x}))) \
  DEFINE(sincos##f, (Real x, Real * s, Real * c), void((*s = std::sin(x), *c = std::cos(x))))
LIBM_FOR(double, )
LIBM_FOR(float, f)

#define UNARY(name) DEFINE(name, (double x), std::name(x)) DEFINE(name##f, (float x), std::name(x))
#define BINARY(name)                                  \
  DEFINE(name, (double x, double y), std::name(x, y)) \
  DEFINE(name##f, (float x, float y), std::name(x, y))

// clang-format off
UNARY(round) UNARY(llround) UNARY(exp) UNARY(exp2) UNARY(log) UNARY(log2) UNARY(log10)
UNARY(sin) UNARY(cos) UNARY(tan) UNARY(asin) UNARY(acos) UNARY(atan)
UNARY(sinh) UNARY(cosh) UNARY(tanh)
BINARY(fmod) BINARY(fmin) BINARY(fmax) BINARY(pow) BINARY(atan2)
// clang-format on
}
// NOLINTEND(bugprone-macro-parentheses, bugprone-reserved-identifier)
