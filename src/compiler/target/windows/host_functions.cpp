// Each symbol of host_symbols.cpp, in the calling convention of generated code.
#include <CL/cl_half.h>

#include <bit>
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

// Clang and MinGW's libgcc disagree on the register that holds a half, so a cast will not do.
DEFINE(__extendhfsf2, (_Float16 x), cl_half_to_float(std::bit_cast<cl_half>(x)))
DEFINE(__extendhfdf2, (_Float16 x), double{cl_half_to_float(std::bit_cast<cl_half>(x))})
DEFINE(__truncsfhf2, (float x), std::bit_cast<_Float16>(cl_half_from_float(x, CL_HALF_RTE)))
DEFINE(__truncdfhf2, (double x), std::bit_cast<_Float16>(cl_half_from_double(x, CL_HALF_RTE)))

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

// SLEEF's functions take and return one register.
#define SLEEF_FOR(Real, bytes, features, name)                                             \
  [[gnu::target(features)]] Real##bytes name(Real##bytes);                                 \
  [[gnu::target(features)]] WEFT_KERNEL_ABI Real##bytes forKernels_##name(Real##bytes x) { \
    return name(x);                                                                        \
  }
#define SLEEF_FLOAT(name)                                        \
  SLEEF_FOR(Floats, 16, "sse4.1", Sleef_cinz_##name##f4_u10sse4) \
  SLEEF_FOR(Floats, 32, "avx2", Sleef_finz_##name##f8_u10avx2)   \
  SLEEF_FOR(Floats, 64, "avx512f", Sleef_finz_##name##f16_u10avx512f)
#define SLEEF_DOUBLE(name)                                        \
  SLEEF_FOR(Doubles, 16, "sse4.1", Sleef_cinz_##name##d2_u10sse4) \
  SLEEF_FOR(Doubles, 32, "avx2", Sleef_finz_##name##d4_u10avx2)   \
  SLEEF_FOR(Doubles, 64, "avx512f", Sleef_finz_##name##d8_u10avx512f)
#define VECTORS(bytes)                                             \
  using Floats##bytes = float __attribute__((vector_size(bytes))); \
  using Doubles##bytes = double __attribute__((vector_size(bytes)));

// clang-format off
UNARY(round) UNARY(llround) UNARY(exp) UNARY(exp2) UNARY(log) UNARY(log2) UNARY(log10)
UNARY(sin) UNARY(cos) UNARY(tan) UNARY(asin) UNARY(acos) UNARY(atan)
UNARY(sinh) UNARY(cosh) UNARY(tanh)
BINARY(fmod) BINARY(fmin) BINARY(fmax) BINARY(pow) BINARY(atan2)

VECTORS(16) VECTORS(32) VECTORS(64)
SLEEF_FLOAT(sin) SLEEF_FLOAT(cos) SLEEF_FLOAT(tan)
SLEEF_DOUBLE(sin) SLEEF_DOUBLE(cos) SLEEF_DOUBLE(tan) SLEEF_DOUBLE(tgamma) SLEEF_DOUBLE(lgamma)
// clang-format on
}
// NOLINTEND(bugprone-macro-parentheses, bugprone-reserved-identifier)
