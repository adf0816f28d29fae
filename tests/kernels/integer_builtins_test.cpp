// The integer functions, the extended bit operations and the integer dot products.
#include <bit>

#include "kernels/expression_check.h"
#include "support/fixture.h"

namespace weft::test {
namespace {

using IntegerBuiltins = Fixture;
using Wide = __int128_t;

// Results wrap to the size of their type.
template <typename Function>
Expression exactly(const std::string& text, const NumberType& result, const Function& function) {
  return {text, result, [=](Number x, Number y, Number z) {
            const Wide value =
                function(static_cast<Wide>(x), static_cast<Wide>(y), static_cast<Wide>(z));
            return result.decode(static_cast<uint64_t>(value));
          }};
}

std::vector<Expression> arithmetic(const NumberType& type, int width) {
  const NumberType unsignedType = integerType(type.bits, false);
  const auto saturate = [=](Wide v) {
    return std::clamp(v, static_cast<Wide>(type.lowest()), static_cast<Wide>(type.highest()));
  };
  // The product of two ulongs needs all 128 bits.
  const auto high = [=](Wide x, Wide y) {
    return type.isSigned ? x * y >> type.bits
                         : static_cast<Wide>(static_cast<__uint128_t>(x) * y >> type.bits);
  };
  return {
      exactly("abs(x)", unsignedType, [](Wide x, Wide, Wide) { return x < 0 ? -x : x; }),
      exactly("abs_diff(x, y)", unsignedType,
              [](Wide x, Wide y, Wide) { return x < y ? y - x : x - y; }),
      exactly("add_sat(x, y)", type, [=](Wide x, Wide y, Wide) { return saturate(x + y); }),
      exactly("sub_sat(x, y)", type, [=](Wide x, Wide y, Wide) { return saturate(x - y); }),
      exactly("hadd(x, y)", type, [](Wide x, Wide y, Wide) { return (x + y) >> 1; }),
      exactly("rhadd(x, y)", type, [](Wide x, Wide y, Wide) { return (x + y + 1) >> 1; }),
      exactly("clamp(x, min(y, z), max(y, z))", type,
              [](Wide x, Wide y, Wide z) { return std::clamp(x, std::min(y, z), std::max(y, z)); }),
      exactly(fmt::format("clamp(x, ({0})3, ({0})99)", type.name), type,
              [](Wide x, Wide, Wide) { return std::clamp<Wide>(x, 3, 99); }),
      exactly("mul_hi(x, y)", type, [=](Wide x, Wide y, Wide) { return high(x, y); }),
      exactly(
          fmt::format("mul_hi(x, ({})(-3 - (long)get_work_dim()))", type.name + widthSuffix(width)),
          type, [=](Wide x, Wide, Wide) { return high(x, static_cast<Wide>(type.decode(-4))); }),
      exactly("mad_hi(x, y, z)", type, [=](Wide x, Wide y, Wide z) { return high(x, y) + z; }),
      exactly("mad_sat(x, y, z)", type,
              [=](Wide x, Wide y, Wide z) {
                return high(x, y) > INT64_MAX / 2 ? static_cast<Wide>(type.highest())
                                                  : saturate(x * y + z);
              }),
  };
}

std::vector<Expression> bitOperations(const NumberType& type, int width) {
  const int bits = type.bits;
  const auto raw = [=](Wide x) { return type.encode(x); };
  std::vector<Expression> list = {
      exactly("clz(x)", type, [=](Wide x, Wide, Wide) { return bits - std::bit_width(raw(x)); }),
      exactly("ctz(x)", type,
              [=](Wide x, Wide, Wide) { return std::min(std::countr_zero(raw(x)), bits); }),
      exactly("popcount(x)", type, [=](Wide x, Wide, Wide) { return std::popcount(raw(x)); }),
      exactly("rotate(x, y)", type,
              [=](Wide x, Wide y, Wide) {
                const Wide shifted = static_cast<Wide>(raw(x)) << raw(y) % bits;
                return shifted | shifted >> bits;
              }),
      exactly("bit_reverse(x)", type,
              [=](Wide x, Wide, Wide) {
                Wide reversed = 0;
                for (int i = 0; i < bits; ++i) reversed = reversed << 1 | (x >> i & 1);
                return reversed;
              }),
      exactly("bitselect(x, y, z)", type,
              [](Wide x, Wide y, Wide z) { return (x & ~z) | (y & z); }),
      exactly("select(x, y, z)", type,
              [=](Wide x, Wide y, Wide z) {
                const Wide chooser = width == 1 ? z : raw(z) >> (bits - 1);
                return chooser ? y : x;
              }),
  };
  if (bits < 64)
    list.push_back(exactly(
        fmt::format("upsample(x, as_{}{}(y))", integerType(bits, false).name, widthSuffix(width)),
        integerType(2 * bits, type.isSigned),
        [=](Wide x, Wide y, Wide) { return x << bits | raw(y); }));
  return list;
}

std::vector<Expression> bitFields(const NumberType& type, int offset, int count) {
  const Wide mask = (static_cast<Wide>(1) << count) - 1;
  const auto call = [&](const char* start) {
    return fmt::format("{}, {}, {})", start, offset, count);
  };
  return {
      exactly(call("bitfield_insert(x, y"), type,
              [=](Wide x, Wide y, Wide) { return (x & ~(mask << offset)) | (y & mask) << offset; }),
      exactly(call("bitfield_extract_unsigned(x"), integerType(type.bits, false),
              [=](Wide x, Wide, Wide) { return x >> offset & mask; }),
      exactly(call("bitfield_extract_signed(x"), integerType(type.bits, true),
              [=](Wide x, Wide, Wide) {
                const Wide field = x >> offset & mask;
                return field > mask / 2 ? field - mask - 1 : field;
              }),
  };
}

void checkAll(const Rig& rig, const NumberType& type, int width) {
  std::vector<Expression> list;
  for (const auto& part :
       {arithmetic(type, width), bitOperations(type, width), bitFields(type, 2, 5),
        bitFields(type, 0, type.bits), bitFields(type, type.bits, 0)})
    list.insert(list.end(), part.begin(), part.end());
  checkExpressions(rig, type, width, list);
}

TEST_F(IntegerBuiltins, AgreeWithWideArithmetic) {
  for (const NumberType& type : integerTypes()) checkAll(*this, type, 1);
  checkAll(*this, integerType(8, true), 16);
  checkAll(*this, integerType(32, false), 8);
  checkAll(*this, integerType(64, true), 2);
}

TEST_F(IntegerBuiltins, Multiply24BitFactors) {
  for (const bool isSigned : {true, false}) {
    const NumberType type = integerType(32, isSigned);
    checkExpressions(*this, type, 2,
                     {exactly("mul24(x >> 8, y >> 8)", type,
                              [](Wide x, Wide y, Wide) { return (x >> 8) * (y >> 8); }),
                      exactly("mad24(x >> 8, y >> 8, z)", type,
                              [](Wide x, Wide y, Wide z) { return (x >> 8) * (y >> 8) + z; })});
  }
}

TEST_F(IntegerBuiltins, DotProductsSaturateOnlyTheAccumulation) {
  std::vector<Expression> list;
  for (const std::string signs : {"uu", "ss", "us", "su"}) {
    const NumberType sum = integerType(32, signs != "uu");
    const NumberType a = integerType(8, signs[0] == 's');
    const NumberType b = integerType(8, signs[1] == 's');
    const auto dot = [=](Wide x, Wide y, Wide) {
      Number total = 0;
      for (int shift = 0; shift < 32; shift += 8)
        total += a.decode(x >> shift) * b.decode(y >> shift);
      return static_cast<Wide>(total);
    };
    const auto accumulate = [=](Wide x, Wide y, Wide z) {
      return static_cast<Wide>(
          std::clamp(dot(x, y, 0) + sum.decode(z), sum.lowest(), sum.highest()));
    };
    const std::string vectors = fmt::format("as_{}4(x), as_{}4(y)", a.name, b.name);
    const std::string packed = fmt::format("4x8packed_{}_{}(x, y", signs, sum.name);
    list.push_back(exactly(fmt::format("dot({})", vectors), sum, dot));
    list.push_back(exactly(fmt::format("dot_{})", packed), sum, dot));
    list.push_back(
        exactly(fmt::format("dot_acc_sat({}, ({})z)", vectors, sum.name), sum, accumulate));
    list.push_back(exactly(fmt::format("dot_acc_sat_{}, z)", packed), sum, accumulate));
  }
  checkExpressions(*this, integerType(32, false), 1, list);
}

}  // namespace
}  // namespace weft::test
