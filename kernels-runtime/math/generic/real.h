// What the functions in this folder share. Each is written once, for the type `real`; float.cl and
// double.cl define that type, its constants and its coefficients, and then include them.
//
// `mad` may or may not be fused, and every bound holds both ways. `fma` is used only where a
// product has to be exact, because it costs a call at SSE4.2.
#pragma once

#define FRACTION_BITS BY_TYPE(23, 52)
#define BIAS BY_TYPE(127, 1023)
#define SMALLEST_NORMAL BY_TYPE(FLT_MIN, DBL_MIN)
// From here up, all the bits of a number lie above the denormals, which a kernel may flush to zero.
#define CLEAR_OF_DENORMALS BY_TYPE(0x1p-100f, 0x1p-960)
#define SIGN_BIT ((word)1 << (BITS(real) - 1))
#define EXPONENT_FIELD ((word)(2 * BIAS + 1) << FRACTION_BITS)
#define FRACTION_FIELD (((word)1 << FRACTION_BITS) - 1)

// A constant of the OpenCL C headers, such as M_PI, in this type.
#define REAL(constant) BY_TYPE(constant##_F, constant)

// Adding this rounds a small number to an integer, and leaves that integer in the low bits of the
// sum. It takes the place of conversions, which AVX2 lacks for 64 bits.
#define ROUNDER BY_TYPE(0x1.8p23f, 0x1.8p52)

// One of SLEEF's functions, by its name and error bound. See target/bind_vector_math.h.
#define SLEEF(name) JOIN(__weft_each_##name##_, BY_TYPE(f, d))

typedef BY_TYPE(uint, ulong) word;

// An unevaluated sum, for about twice the precision of `real`.
typedef struct {
  real high, low;
} Pair;

HELPER word bitsOf(real x) { return AS(word, x); }
HELPER real fromBits(word bits) { return AS(real, bits); }

// x, negated if the top bit of `sign` is set.
HELPER real flipSign(real x, word sign) { return fromBits(bitsOf(x) ^ (sign & SIGN_BIT)); }

HELPER bool hasSignBit(real x) { return AS(SIGNED(real), x) < 0; }

// The sum carries infinities and NaNs into the sign bit.
HELPER bool isFiniteFrom(real x, real lowest) {
  word step = bitsOf(SMALLEST_NORMAL);
  return (SIGNED(real))(bitsOf(x) + step) >= (SIGNED(real))(bitsOf(lowest) + step);
}

HELPER bool isPositiveNormal(real x) { return isFiniteFrom(x, SMALLEST_NORMAL); }

// Unlike fmin and fmax, these keep a NaN in x, and are one instruction each.
HELPER real atMost(real x, real limit) { return limit < x ? limit : x; }
HELPER real atLeast(real x, real limit) { return limit > x ? limit : x; }

// 2^n, for the exponent of a normal number.
HELPER real twoTo(int n) { return fromBits(((word)n + BIAS) << FRACTION_BITS); }

// The exact sum, if |a| >= |b| or a is zero.
HELPER Pair exactSum(real a, real b) {
  real sum = a + b;
  return (Pair){sum, (a - sum) + b};
}

HELPER Pair exactProduct(real a, real b) {
  real product = a * b;
  return (Pair){product, fma(a, b, -product)};
}

// Horner's rule on every `step`th coefficient from `first` on.
HELPER real horner(real x, constant real* coefficients, int count, int first, int step) {
  int i = first + (count - 1 - first) / step * step;
  real sum = coefficients[i];
#pragma unroll
  for (i -= step; i >= first; i -= step) sum = mad(sum, x, coefficients[i]);
  return sum;
}

// A long polynomial is split into even and odd terms, which halves the chain of dependent steps.
// The lowest term is added last, since it sets the rounding error.
HELPER real polynomial(real x, constant real* coefficients, int count) {
  if (count < 10) return horner(x, coefficients, count, 0, 1);
  real odd = horner(x * x, coefficients, count, 1, 2);
  real even = horner(x * x, coefficients, count, 2, 2);
  return mad(mad(even, x, odd), x, coefficients[0]);
}

// `coefficients` is an array that starts with the constant term.
#define POLYNOMIAL(x, coefficients) polynomial(x, coefficients, sizeof(coefficients) / sizeof(real))

// The ratio of the polynomials in the arrays <name>Numerator and <name>Denominator.
#define RATIONAL(x, name) (POLYNOMIAL(x, name##Numerator) / POLYNOMIAL(x, name##Denominator))
