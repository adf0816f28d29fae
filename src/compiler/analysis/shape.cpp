#include "compiler/analysis/shape.h"

#include <llvm/Support/MathExtras.h>

#include <algorithm>
#include <bit>

namespace weft {
namespace {

int64_t wrapped(uint64_t value, unsigned bits) { return llvm::SignExtend64(value, bits); }

unsigned zeroBitsOf(int64_t value) { return std::countr_zero(static_cast<uint64_t>(value)); }

// What comes of two shapes that have strides.
Shape combined(const Shape& a, const Shape& b, int64_t stride, std::optional<int64_t> rowStep) {
  if (!a.isRegular() || !b.isRegular()) return {Shape::Kind::likely, stride, rowStep};
  return {Shape::Kind::regular, stride, rowStep,
          rowStep ? std::min(a.zeroBits, b.zeroBits) : std::min(a.rowZeroBits(), b.rowZeroBits())};
}

}  // namespace

Shape Shape::laneIndex(Layout layout) {
  return {Kind::regular, 1, layout.rows > 1 ? layout.columns : 0, zeroBitsOf(layout.lanes())};
}

bool Shape::hasSmallSteps() const {
  const auto isSmall = [](int64_t step) { return -(1 << 16) <= step && step <= (1 << 16); };
  return isSmall(stride) && isSmall(rowStep.value_or(0));
}

bool Shape::runsThrough(Layout layout) const {
  return layout.rows == 1 || rowStep == wrapped(static_cast<uint64_t>(stride) * layout.columns, 64);
}

unsigned Shape::rowZeroBits() const { return std::min(zeroBits, zeroBitsOf(rowStep.value_or(0))); }

Shape meet(const Shape& a, const Shape& b) {
  if (a.kind == Shape::Kind::unknown) return b;
  if (b.kind == Shape::Kind::unknown) return a;
  const std::optional<int64_t> rowStep = a.rowStep == b.rowStep ? a.rowStep : std::nullopt;
  if (!a.hasStride() || !b.hasStride() || a.stride != b.stride)
    return {Shape::Kind::varying, 0, rowStep};
  return combined(a, b, a.stride, rowStep);
}

Shape sum(const Shape& a, const Shape& b, unsigned bits) {
  const auto add = [&](uint64_t x, uint64_t y) { return wrapped(x + y, bits); };
  std::optional<int64_t> rowStep;
  if (a.rowStep && b.rowStep) rowStep = add(*a.rowStep, *b.rowStep);
  if (!a.hasStride() || !b.hasStride()) return {Shape::Kind::varying, 0, rowStep};
  return combined(a, b, add(a.stride, b.stride), rowStep);
}

Shape product(const Shape& a, int64_t factor, unsigned bits) {
  const auto scale = [&](uint64_t x) { return wrapped(x * static_cast<uint64_t>(factor), bits); };
  Shape result = a;
  result.stride = scale(a.stride);
  if (a.rowStep) result.rowStep = scale(*a.rowStep);
  if (a.isRegular()) result.zeroBits = std::min(a.zeroBits + zeroBitsOf(factor), bits);
  return result;
}

}  // namespace weft
