// The method is Boldo and Melquiond's: a sum that is rounded to odd keeps enough of what it lost
// for a second rounding to give the result of a single one.
#include "compiler/target/software_fma.h"

#include <bit>
#include <cmath>
#include <cstdint>

namespace weft {
namespace {

using Words = uint64_t __attribute__((vector_size(16)));

// An unevaluated sum.
struct Pair {
  Doubles high;
  Doubles low;
};

Words bitsOf(Doubles x) { return std::bit_cast<Words>(x); }
Doubles magnitude(Doubles x) { return std::bit_cast<Doubles>(bitsOf(x) << 1 >> 1); }

Pair exactSum(Doubles a, Doubles b) {
  const Doubles sum = a + b;
  const Doubles share = sum - a;
  return {sum, (a - (sum - share)) + (b - share)};
}

// Two parts of 26 bits, whose products are exact.
Pair split(Doubles x) {
  const auto high = std::bit_cast<Doubles>((bitsOf(x) + (1U << 26)) >> 27 << 27);
  return {high, x - high};
}

Pair exactProduct(Doubles a, Doubles b) {
  const Pair x = split(a);
  const Pair y = split(b);
  const Doubles product = a * b;
  return {product, x.high * y.high - product + x.high * y.low + x.low * y.high + x.low * y.low};
}

Doubles sumRoundedToOdd(Doubles a, Doubles b) {
  const auto [sum, error] = exactSum(a, b);
  const Words isInexact = std::bit_cast<Words>(magnitude(error) > 0) & 1;
  const Words isTooLarge = ((bitsOf(sum) ^ bitsOf(error)) >> 63) & isInexact;
  return std::bit_cast<Doubles>((bitsOf(sum) - isTooLarge) | isInexact);
}

Doubles lowerHalf(Floats x) {
  return __builtin_convertvector(__builtin_shufflevector(x, x, 0, 1), Doubles);
}

Doubles upperHalf(Floats x) { return lowerHalf(__builtin_shufflevector(x, x, 2, 3, 2, 3)); }

}  // namespace

// The product of two floats is exact in double.
Floats softwareFmaFloat(Floats a, Floats b, Floats c) {
  const Doubles lower = sumRoundedToOdd(lowerHalf(a) * lowerHalf(b), lowerHalf(c));
  const Doubles upper = sumRoundedToOdd(upperHalf(a) * upperHalf(b), upperHalf(c));
  return __builtin_convertvector(__builtin_shufflevector(lower, upper, 0, 1, 2, 3), Floats);
}

Doubles softwareFmaDouble(Doubles a, Doubles b, Doubles c) {
  const Pair product = exactProduct(a, b);
  const Pair sum = exactSum(product.high, c);
  const Doubles rest = sumRoundedToOdd(sum.low, product.low);
  // Subtracting leaves a zero sum with its sign.
  const Doubles result = sum.high - (0.0 - rest);

  // An overflow at any step shows in the result, but an underflow in the product does not.
  const auto isRight =
      (magnitude(result) < HUGE_VAL) & ((magnitude(product.high) > 0x1p-900) | (a == 0) | (b == 0));
  if (isRight[0] & isRight[1]) [[likely]]
    return result;
  return Doubles{std::fma(a[0], b[0], c[0]), std::fma(a[1], b[1], c[1])};
}

}  // namespace weft
