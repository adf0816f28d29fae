// What Clang calls for a cast to or from _Float16. MinGW's libgcc has these too, but looks for the
// half in another register.
#include <CL/cl_half.h>

#include <bit>

// NOLINTBEGIN(bugprone-reserved-identifier)
extern "C" {

float __extendhfsf2(_Float16 x) { return cl_half_to_float(std::bit_cast<cl_half>(x)); }
double __extendhfdf2(_Float16 x) { return __extendhfsf2(x); }
long double __extendhfxf2(_Float16 x) { return __extendhfsf2(x); }

_Float16 __truncdfhf2(double x) {
  return std::bit_cast<_Float16>(cl_half_from_double(x, CL_HALF_RTE));
}
_Float16 __truncsfhf2(float x) { return __truncdfhf2(x); }

// Only tests have such numbers. An inexact double gets an odd last bit, so that it is no tie.
_Float16 __truncxfhf2(long double x) {
  const auto near = static_cast<double>(x);
  auto bits = std::bit_cast<uint64_t>(near);
  if (near != x && bits % 2 == 0) bits += __builtin_fabsl(x) < __builtin_fabs(near) ? -1 : 1;
  return __truncdfhf2(std::bit_cast<double>(bits));
}
}
// NOLINTEND(bugprone-reserved-identifier)
