#include "compiler/analysis/access_form.h"

#include <llvm/IR/PatternMatch.h>

#include "compiler/analysis/linear_address.h"
#include "compiler/ir/wide_values.h"
#include "compiler/versions/llvm.h"

namespace weft {

using namespace llvm;
using namespace llvm::PatternMatch;

namespace {

bool suitsRuns(const Item& item, int64_t stride, bool isStore, CpuLevel level, bool isFull) {
  if (!item.isPlain || stride == 0 || stride % item.elementBytes != 0) return false;
  const uint64_t step = std::abs(stride / item.elementBytes);
  if (step == item.count) return true;
  if (step < item.count) return !isStore && isFull;
  // A store must leave the gaps alone, which only a mask can do.
  return step <= std::max(4U, item.count + 1) && (!isStore || level == CpuLevel::avx512);
}

}  // namespace

Item::Item(Type* type, const DataLayout& layout)
    : type(type),
      count(elementCount(type)),
      elementBytes(layout.getTypeStoreSize(type->getScalarType())),
      isPlain(!type->isAggregateType() && isPowerOf2_64(elementBytes) && elementBytes <= 8 &&
              layout.typeSizeEqualsStoreSize(type->getScalarType())) {}

std::optional<Swap> findSwap(Value* pointer, int64_t elementBytes, const ShapeAnalysis& shapes) {
  const auto isUniform = [&](const Value* value) { return shapes.of(value).isUniform(); };
  LinearAddress sum = varyingPart(pointer, shapes);
  sum.terms.remove_if([&](const auto& term) { return isUniform(term.first); });
  if (!isUniform(sum.root) || sum.terms.size() != 1 || sum.terms.front().second != elementBytes)
    return std::nullopt;
  Swap swap{sum.terms.front().first};
  if (!match(swap.index, m_Xor(m_Value(swap.count), m_Value(swap.key)))) return std::nullopt;
  if (isUniform(swap.count)) std::swap(swap.count, swap.key);
  const Shape count = shapes.of(swap.count);
  const bool fits = isUniform(swap.key) && count.isRegular() && count.stride == 1 &&
                    count.rowZeroBits() >= Log2_32(shapes.layout().columns) &&
                    swap.index->getType()->getIntegerBitWidth() >= 32;
  return fits ? std::optional(swap) : std::nullopt;
}

AccessForm accessForm(const Instruction& access, const ShapeAnalysis& shapes, CpuLevel level,
                      bool isFull) {
  auto* pointer = const_cast<Value*>(getLoadStorePointerOperand(&access));
  const Shape shape = shapes.of(pointer);
  const Layout layout = shapes.layout();
  const Item item(accessedType(access), access.getDataLayout());
  if (shape.isUniform()) return AccessForm::oneAddress;
  if (shape.hasStride() && suitsRuns(item, shape.stride, isa<StoreInst>(access), level, isFull))
    return shape.isRegular() ? AccessForm::runs : AccessForm::likelyRuns;

  const bool isWord = item.isPlain && !item.type->isVectorTy() && !item.type->isPointerTy();
  if (isWord && isFull && layout.rows >= 4 && shape.rowStep == item.bytes())
    return AccessForm::columns;
  if (isWord && item.bytes() >= 4 && layout.columns >= 4 && findSwap(pointer, item.bytes(), shapes))
    return AccessForm::swappedRuns;
  return AccessForm::scattered;
}

}  // namespace weft
