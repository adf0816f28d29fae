#include "kernels/expression_check.h"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cmath>
#include <cstring>
#include <random>

namespace weft::test {
namespace {

// A multiple of every width.
constexpr size_t valueCount = 48 * 32;
constexpr size_t slotBytes = valueCount * sizeof(uint64_t);

Number twoTo(int exponent) { return std::ldexp(1.0L, exponent); }
int maxExponent(const NumberType& type) { return (1 << (type.bits - type.precision - 1)) - 1; }
int minExponent(const NumberType& type) { return 1 - maxExponent(type); }
int exponentOf(const NumberType& type, Number value) {
  return std::max(std::ilogb(value), minExponent(type));
}

// Values at and beside the places where some type's range or precision ends.
std::vector<uint64_t> edgePatterns(const NumberType& type) {
  std::vector<Number> edges = {0, 1, type.highest()};
  for (const int exponent : {7, 8, 11, 15, 16, 24, 31, 32, 53, 63, 64})
    edges.push_back(twoTo(exponent));
  if (type.isFloat())
    edges.insert(edges.end(), {0.5, 1.5, 2.5, 254.5, 65520, twoTo(-14), twoTo(-25), twoTo(-150),
                               1 + twoTo(-11), 1 + twoTo(-24), twoTo(minExponent(type))});
  std::vector<uint64_t> patterns;
  for (const Number edge : edges) {
    if (edge > type.highest()) continue;
    for (const Number value : {edge, -edge})
      for (const int step : {0, 1, -1}) patterns.push_back(type.encode(value) + step);
  }
  return patterns;
}

// Every edge case comes first, then a mixture of edge cases and random values.
std::vector<Number> samples(const NumberType& type, unsigned seed) {
  const std::vector<uint64_t> edges = edgePatterns(type);
  std::mt19937_64 random(seed);
  std::vector<Number> values;
  for (size_t i = 0; i < valueCount; ++i) {
    const auto anySize = static_cast<int64_t>(random()) >> random() % 64;
    const uint64_t choices[] = {edges[random() % edges.size()], random(),
                                type.isFloat() ? type.encode(anySize / 1024.0L) : anySize};
    values.push_back(type.decode(i < edges.size() ? edges[i] : choices[random() % 3]));
  }
  return values;
}

std::vector<char> pack(const NumberType& type, const std::vector<Number>& values) {
  std::vector<char> bytes(values.size() * type.bits / 8);
  for (size_t i = 0; i < values.size(); ++i) {
    const uint64_t pattern = type.encode(values[i]);
    std::memcpy(&bytes[i * type.bits / 8], &pattern, type.bits / 8);
  }
  return bytes;
}

std::string kernelFor(const NumberType& type, int width, const std::vector<Expression>& list) {
  std::string source = "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n";
  source += width == 1 ? "#define LOAD(p) (p)[i]\n#define STORE(v, p) (p)[i] = (v)\n"
                       : fmt::format(
                             "#define LOAD(p) vload{0}(i, p)\n"
                             "#define STORE(v, p) vstore{0}(v, i, p)\n",
                             width);
  source += fmt::format(
      "kernel void check(global {0}* xs, global {0}* ys, global {0}* zs, global char* out) {{\n"
      "  size_t i = get_global_id(0);\n"
      "  {0}{1} x = LOAD(xs), y = LOAD(ys), z = LOAD(zs);\n",
      type.name, widthSuffix(width));
  for (size_t i = 0; i < list.size(); ++i)
    source += fmt::format("  STORE(({}), (global {}*)(out + {}));\n", list[i].text,
                          list[i].result.name, i * slotBytes);
  return source + "}";
}

bool agrees(const Expression& expression, Number actual, Number expected) {
  const NumberType& type = expression.result;
  if (std::isnan(expected)) return std::isnan(actual);
  if (type.encode(actual) == type.encode(expected)) return true;
  return expression.ulps > 0 && std::abs(actual - expected) <= expression.ulps * type.ulp(expected);
}

}  // namespace

Number NumberType::highest() const {
  return isFloat() ? std::ldexp(2 - twoTo(1 - precision), maxExponent(*this))
                   : twoTo(bits - isSigned) - 1;
}

Number NumberType::lowest() const {
  if (isFloat()) return -highest();
  return isSigned ? -highest() - 1 : 0;
}

Number NumberType::ulp(Number value) const {
  return twoTo(exponentOf(*this, value) + 1 - precision);
}

Number NumberType::round(Number value, Rounding mode) const {
  if (!std::isfinite(value)) return value;
  const Number rounded = mode(value / ulp(value)) * ulp(value);
  if (std::abs(rounded) <= highest()) return rounded;
  const bool roundsOutward = mode(std::copysign(0.75L, value)) != 0;
  return std::copysign(roundsOutward ? HUGE_VALL : highest(), value);
}

Number NumberType::decode(uint64_t pattern) const {
  pattern &= ~uint64_t{0} >> (64 - bits);
  const bool isNegative = isSigned && pattern >> (bits - 1);
  if (!isFloat()) return pattern - (isNegative ? twoTo(bits) : 0);

  const uint64_t hiddenBit = uint64_t{1} << (precision - 1);
  const uint64_t fraction = pattern % hiddenBit;
  const int field = static_cast<int>(pattern / hiddenBit % (1 << (bits - precision)));
  const int exponent = std::max(field, 1) - maxExponent(*this);
  Number magnitude = (fraction + (field ? hiddenBit : 0)) * twoTo(exponent + 1 - precision);
  if (exponent > maxExponent(*this)) magnitude = fraction ? NAN : INFINITY;
  return isNegative ? -magnitude : magnitude;
}

uint64_t NumberType::encode(Number value) const {
  if (!isFloat())
    return static_cast<uint64_t>(static_cast<__int128_t>(value)) & UINT64_MAX >> (64 - bits);
  const uint64_t sign = uint64_t{std::signbit(value)} << (bits - 1);
  const uint64_t hiddenBit = uint64_t{1} << (precision - 1);
  const uint64_t infinity = (2 * maxExponent(*this) + 1) * hiddenBit;
  const Number magnitude = round(std::abs(value), std::rint);
  if (!std::isfinite(magnitude)) return sign | infinity | (std::isnan(value) ? hiddenBit / 2 : 0);
  return sign + (exponentOf(*this, magnitude) - minExponent(*this)) * hiddenBit +
         static_cast<uint64_t>(magnitude / ulp(magnitude));
}

NumberType integerType(int bits, bool isSigned) {
  const char* names[] = {"char", "short", "int", "long"};
  return {std::string(isSigned ? "" : "u") + names[std::ilogb(bits / 8)], bits, isSigned};
}

std::vector<NumberType> integerTypes() {
  std::vector<NumberType> types;
  for (const int bits : {8, 16, 32, 64})
    for (const bool isSigned : {true, false}) types.push_back(integerType(bits, isSigned));
  return types;
}

std::vector<NumberType> floatTypes() {
  return {{"half", 16, true, 11}, {"float", 32, true, 24}, {"double", 64, true, 53}};
}

std::vector<NumberType> allTypes() {
  std::vector<NumberType> types = integerTypes();
  for (const NumberType& type : floatTypes()) types.push_back(type);
  return types;
}

std::string widthSuffix(int width) { return width == 1 ? "" : std::to_string(width); }

void checkExpressions(const Rig& rig, const NumberType& type, int width,
                      const std::vector<Expression>& expressions) {
  const std::vector<Number> x = samples(type, 1);
  const std::vector<Number> y = samples(type, 2);
  const std::vector<Number> z = samples(type, 3);
  std::vector<char> out(expressions.size() * slotBytes);
  rig.run(kernelFor(type, width, expressions), {valueCount / width}, pack(type, x), pack(type, y),
          pack(type, z), out);

  for (size_t slot = 0; slot < expressions.size(); ++slot) {
    const Expression& expression = expressions[slot];
    const size_t bytes = expression.result.bits / 8;
    for (size_t i = 0; i < valueCount; ++i) {
      uint64_t pattern = 0;
      std::memcpy(&pattern, &out[slot * slotBytes + i * bytes], bytes);
      const Number actual = expression.result.decode(pattern);
      const std::optional<Number> expected = expression.expected(x[i], y[i], z[i]);
      if (!expected || agrees(expression, actual, *expected)) continue;
      ADD_FAILURE() << fmt::format("{} is {:a}, not {:a}, for {}{} x = {:a}, y = {:a}, z = {:a}",
                                   expression.text, actual, *expected, type.name,
                                   widthSuffix(width), x[i], y[i], z[i]);
      break;
    }
  }
}

}  // namespace weft::test
