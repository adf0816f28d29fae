// Conversions to integers of numbers that may not fit. The driver chooses their results, but must
// always give the same ones.
#pragma once

#include <optional>
#include <vector>

#include "random/values.h"

namespace weft::random {

// The operands that are tried, as values of a floating-point type.
std::vector<Word> edgeOperands(Type real);

// What the driver gives in a launch of one work-item, which stores each result in its own type.
class EdgeConversions {
 public:
  // Runs that launch.
  void measure();

  // Nothing if the operand is not one of edgeOperands().
  std::optional<Word> find(Type from, Type to, Word operand) const;

 private:
  static constexpr size_t mostOperands = 32;
  using Results = std::array<uint64_t, mostOperands>;

  // By the types from and to. There are no pointers, so a child process can fill it in.
  std::array<std::array<Results, 8>, 2> bits_{};
};

}  // namespace weft::random
