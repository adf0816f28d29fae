// How a value differs between the lanes of a packet.
#pragma once

#include <cstdint>
#include <optional>

#include "compiler/kernel_plan.h"

namespace weft {

struct Shape {
  enum class Kind {
    unknown,  // Not analysed yet.
    regular,  // An active lane holds its row's base + column * stride, in wrapping arithmetic.
    likely,   // Varying, but in most packets it has the stride.
    varying,
  };

  Kind kind = Kind::unknown;
  int64_t stride = 0;                  // In bytes for a pointer.
  std::optional<int64_t> rowStep = 0;  // From a lane to the one in the next row, where constant.
  unsigned zeroBits = 0;  // Low bits that are zero in the first base; without a rowStep, in all.

  static Shape uniform() { return {Kind::regular}; }
  static Shape uniformInRows() { return {Kind::regular, 0, std::nullopt}; }
  static Shape likely(int64_t stride) { return {Kind::likely, stride, std::nullopt}; }
  static Shape varying() { return {Kind::varying, 0, std::nullopt}; }
  // A count that runs through a packet, from a multiple of its size.
  static Shape laneIndex(Layout layout);

  bool isRegular() const { return kind == Kind::regular; }
  bool hasStride() const { return kind == Kind::regular || kind == Kind::likely; }
  bool isUniformInRows() const { return isRegular() && stride == 0; }
  bool isUniform() const { return isUniformInRows() && rowStep == 0; }
  bool repeatsInRows() const { return rowStep == 0; }
  // Whether a whole packet spans less than the margin that smallIndexLimit leaves.
  bool hasSmallSteps() const;
  // Whether the stride also leads from the end of each row to the start of the next.
  bool runsThrough(Layout layout) const;
  // How many scalars stand for a regular value.
  unsigned baseCount(Layout layout) const { return rowStep ? 1 : layout.rows; }
  // Low bits that are zero in the base of every row.
  unsigned rowZeroBits() const;

  auto operator<=>(const Shape&) const = default;
};

// The most that holds of a value that, in all lanes together, is one or the other.
Shape meet(const Shape& a, const Shape& b);

// Arithmetic on shapes, for integers of `bits` bits.
Shape sum(const Shape& a, const Shape& b, unsigned bits);
Shape product(const Shape& a, int64_t factor, unsigned bits);

}  // namespace weft
