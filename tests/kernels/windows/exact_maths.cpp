// MinGW's own versions of these are too far out to judge a kernel by. They come from libquadmath.
#include <cmath>

// NOLINTBEGIN(bugprone-macro-parentheses)
#define UNARY(name)               \
  __float128 name##q(__float128); \
  long double name##l(long double x) { return static_cast<long double>(name##q(x)); }
#define BINARY(name)                                  \
  __float128 name##q(__float128, __float128);         \
  long double name##l(long double x, long double y) { \
    return static_cast<long double>(name##q(x, y));   \
  }
// NOLINTEND(bugprone-macro-parentheses)

extern "C" {
// clang-format off
UNARY(sin) UNARY(cos) UNARY(tan) UNARY(acos) UNARY(acosh) UNARY(tgamma) UNARY(lgamma)
BINARY(pow) BINARY(fdim)
// clang-format on
}
