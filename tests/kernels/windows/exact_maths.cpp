// MinGW's own versions of these are too far out to judge a kernel by. They come from libquadmath.
#include <cmath>

// GCC passes a __float128 like this, and Clang does not.
struct alignas(16) Quad {  // NOLINT(misc-use-internal-linkage)
  char bytes[16];
};

// NOLINTBEGIN(bugprone-macro-parentheses, bugprone-reserved-identifier)
#define UNARY(name)   \
  Quad name##q(Quad); \
  long double name##l(long double x) { return __trunctfxf2(name##q(__extendxftf2(x))); }
#define BINARY(name)                                                  \
  Quad name##q(Quad, Quad);                                           \
  long double name##l(long double x, long double y) {                 \
    return __trunctfxf2(name##q(__extendxftf2(x), __extendxftf2(y))); \
  }

extern "C" {
Quad __extendxftf2(long double);
long double __trunctfxf2(Quad);
// clang-format off
UNARY(sin) UNARY(cos) UNARY(tan) UNARY(acos) UNARY(acosh) UNARY(tgamma) UNARY(lgamma)
BINARY(pow) BINARY(fdim)
// clang-format on
}
// NOLINTEND(bugprone-macro-parentheses, bugprone-reserved-identifier)
