#include "random/edge_conversions.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <limits>

#include "support/rig.h"

namespace weft::random {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr double notANumber = std::numeric_limits<double>::quiet_NaN();

// Each integer type has some just within its range, some just outside, and some far away.
constexpr std::array operands = {
    notANumber, infinity,   -infinity, 1e30,  -1e30, 0x1p64, 0x1p63,  -0x1p63,    -1e19,   1.5e19,
    0x1p32,     0x1p32 - 1, 5e9,       3e9,   -3e9,  0x1p31, -0x1p31, 0x1p31 - 1, 70000.5, 65536.0,
    32768.0,    -32769.0,   300.25,    256.0, 128.0, -129.0, -200.0,  -1.0,       -0.75,   100.5};

}  // namespace

std::vector<Word> edgeOperands(Type real) {
  std::vector<Word> words(operands.size());
  std::ranges::transform(operands, words.begin(),
                         [&](double operand) { return wordOfReal(real, operand); });
  return words;
}

void EdgeConversions::measure() {
  static_assert(operands.size() <= mostOperands);
  std::string stores;
  size_t row = 0;
  for (const char* from : {"floats", "doubles"}) {
    for (size_t to = 0; to < bits_[0].size(); ++to) {
      stores += fmt::format("*(global {0}*)&out[{1} + i] = ({0}){2}[i];\n",
                            Type{static_cast<Scalar>(to)}.name(), row++ * mostOperands, from);
    }
  }
  std::vector<uint64_t> results(row * mostOperands);
  test::Rig().run(
      fmt::format("kernel void convert(global ulong* out, volatile global float* floats,\n"
                  "                    volatile global double* doubles, int count) {{\n"
                  "  for (int i = 0; i < count; ++i) {{ {} }}\n"
                  "}}",
                  stores),
      {1}, results, std::vector<float>(operands.begin(), operands.end()),
      std::vector<double>(operands.begin(), operands.end()), static_cast<int>(operands.size()));
  std::memcpy(&bits_, results.data(), sizeof(bits_));
}

std::optional<Word> EdgeConversions::find(Type from, Type to, Word operand) const {
  const auto* found = std::ranges::find_if(
      operands, [&](double candidate) { return wordOfReal(from, candidate) == operand; });
  if (found == operands.end()) return std::nullopt;
  const Results& results = bits_[from.scalar == Scalar::f64][static_cast<int>(to.scalar)];
  return decode(to, results[found - operands.begin()]);
}

}  // namespace weft::random
