#include "compiler/target/host_symbols.h"

#include <algorithm>

#include "compiler/target/for_kernels.h"
#include "compiler/target/software_fma.h"

// Each list applies X to the names of its symbols.
// clang-format off
#define WEFT_MEMORY_SYMBOLS(X) X(memcpy) X(memmove) X(memset) X(memcmp) X(bcmp)

#define WEFT_COMPILER_SYMBOLS(X) \
  X(__powisf2) X(__powidf2) X(__divti3) X(__udivti3) X(__modti3) X(__umodti3) \
  X(__fixsfti) X(__fixdfti) X(__fixunssfti) X(__fixunsdfti) \
  X(__floattisf) X(__floattidf) X(__floatuntisf) X(__floatuntidf)

// A kernel reaches these through Clang's own built-ins, such as __builtin_sinf.
#define WEFT_LIBM(X, name) X(name) X(name##f)
#define WEFT_LIBM_SYMBOLS(X) \
  WEFT_LIBM(X, fma) WEFT_LIBM(X, fmod) WEFT_LIBM(X, fmin) WEFT_LIBM(X, fmax) \
  WEFT_LIBM(X, ldexp) WEFT_LIBM(X, frexp) WEFT_LIBM(X, modf) \
  WEFT_LIBM(X, round) WEFT_LIBM(X, lround) WEFT_LIBM(X, llround) \
  WEFT_LIBM(X, exp) WEFT_LIBM(X, exp2) WEFT_LIBM(X, exp10) WEFT_LIBM(X, pow) \
  WEFT_LIBM(X, log) WEFT_LIBM(X, log2) WEFT_LIBM(X, log10) \
  WEFT_LIBM(X, sin) WEFT_LIBM(X, cos) WEFT_LIBM(X, tan) WEFT_LIBM(X, sincos) \
  WEFT_LIBM(X, asin) WEFT_LIBM(X, acos) WEFT_LIBM(X, atan) WEFT_LIBM(X, atan2) \
  WEFT_LIBM(X, sinh) WEFT_LIBM(X, cosh) WEFT_LIBM(X, tanh)

// SLEEF's deterministic functions come at the register width of each CPU level.
#ifdef __aarch64__
#define WEFT_HALF_SYMBOLS(X)
#define WEFT_SLEEF_F(X, name, ulp) X(Sleef_finz_##name##f4_##ulp##advsimd)
#define WEFT_SLEEF_D(X, name, ulp) X(Sleef_finz_##name##d2_##ulp##advsimd)
#else
#define WEFT_HALF_SYMBOLS(X) X(__extendhfsf2) X(__extendhfdf2) X(__truncsfhf2) X(__truncdfhf2)
#define WEFT_SLEEF_F(X, name, ulp) \
  X(Sleef_cinz_##name##f4_##ulp##sse4) X(Sleef_finz_##name##f8_##ulp##avx2) \
  X(Sleef_finz_##name##f16_##ulp##avx512f)
#define WEFT_SLEEF_D(X, name, ulp) \
  X(Sleef_cinz_##name##d2_##ulp##sse4) X(Sleef_finz_##name##d4_##ulp##avx2) \
  X(Sleef_finz_##name##d8_##ulp##avx512f)
#endif

// What kernels-runtime/math takes from SLEEF.
#define WEFT_SLEEF(X, name, ulp) WEFT_SLEEF_F(X, name, ulp) WEFT_SLEEF_D(X, name, ulp)
#define WEFT_SLEEF_SYMBOLS(X) \
  WEFT_SLEEF(X, sin, u10) WEFT_SLEEF(X, cos, u10) WEFT_SLEEF(X, tan, u10) \
  WEFT_SLEEF_D(X, tgamma, u10) WEFT_SLEEF_D(X, lgamma, u10)

#define WEFT_SYSTEM_SYMBOLS(X) \
  WEFT_MEMORY_SYMBOLS(X) WEFT_COMPILER_SYMBOLS(X) WEFT_HALF_SYMBOLS(X) WEFT_LIBM_SYMBOLS(X)
// clang-format on

namespace weft {

// Only their addresses are needed, and sleef.h would hide those for instruction sets that this file
// is not compiled for.
#define WEFT_DECLARE(name) void host_##name() __asm__(#name);
WEFT_SLEEF_SYMBOLS(WEFT_DECLARE)
// The libraries of Windows have another calling convention, so windows/host_functions.cpp stands
// between. SLEEF is built with that of kernels.
#ifdef _WIN32
#undef WEFT_DECLARE
#define WEFT_DECLARE(name) void host_##name() __asm__("forKernels_" #name);
#endif
WEFT_SYSTEM_SYMBOLS(WEFT_DECLARE)

void* hostSymbol(std::string_view name) {
  if (name == softwareFmaFloatName) return forKernels<softwareFmaFloat>().address;
  if (name == softwareFmaDoubleName) return forKernels<softwareFmaDouble>().address;

  struct Entry {
    std::string_view name;
    void (*function)();
  };
#define WEFT_ENTRY(name) {#name, host_##name},
  static constexpr Entry table[] = {WEFT_SYSTEM_SYMBOLS(WEFT_ENTRY) WEFT_SLEEF_SYMBOLS(WEFT_ENTRY)};

  const Entry* found = std::ranges::find(table, name, &Entry::name);
  return found == std::end(table) ? nullptr : reinterpret_cast<void*>(found->function);
}

}  // namespace weft
