#include "compiler/vectorize/shape.h"

#include <llvm/Support/MathExtras.h>

#include <algorithm>
#include <bit>

namespace weft {
namespace {

int64_t wrapped(uint64_t value, unsigned bits) { return llvm::SignExtend64(value, bits); }

unsigned zeroBitsOf(int64_t value) { return std::countr_zero(static_cast<uint64_t>(value)); }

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
  if (!a.hasStride() || !b.hasStride() || a.stride != b.stride) return Shape::varying();
  if (!a.isRegular() || !b.isRegular()) return Shape::likely(a.stride);
  if (a.rowStep == b.rowStep)
    return {a.kind, a.stride, a.rowStep, std::min(a.zeroBits, b.zeroBits)};
  return {a.kind, a.stride, std::nullopt, std::min(a.rowZeroBits(), b.rowZeroBits())};
}

Shape sum(const Shape& a, const Shape& b, unsigned bits) {
  if (!a.hasStride() || !b.hasStride()) return Shape::varying();
  const auto add = [&](uint64_t x, uint64_t y) { return wrapped(x + y, bits); };
  const int64_t stride = add(a.stride, b.stride);
  if (!a.isRegular() || !b.isRegular()) return Shape::likely(stride);
  if (a.rowStep && b.rowStep)
    return {a.kind, stride, add(*a.rowStep, *b.rowStep), std::min(a.zeroBits, b.zeroBits)};
  return {a.kind, stride, std::nullopt, std::min(a.rowZeroBits(), b.rowZeroBits())};
}

Shape product(const Shape& a, int64_t factor, unsigned bits) {
  if (!a.hasStride()) return a;
  const auto scale = [&](uint64_t x) { return wrapped(x * static_cast<uint64_t>(factor), bits); };
  Shape result = a;
  result.stride = scale(a.stride);
  if (a.rowStep) result.rowStep = scale(*a.rowStep);
  if (a.isRegular()) result.zeroBits = std::min(a.zeroBits + zeroBitsOf(factor), bits);
  return result;
}

}  // namespace weft
