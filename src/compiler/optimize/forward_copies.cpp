#include "compiler/optimize/forward_copies.h"

namespace weft {

using namespace llvm;

namespace {

constexpr int64_t largestCopy = 64;
// In instructions before the copy.
constexpr size_t searchLimit = 64;

// The types of the last stores to the source, by their offsets in it.
std::map<int64_t, Type*> storedFields(const MemCpyInst& copy, int64_t bytes) {
  const DataLayout& layout = copy.getDataLayout();
  std::map<int64_t, Type*> fields;
  const Instruction* earlier = &copy;
  for (size_t count = 0; count < searchLimit && (earlier = earlier->getPrevNode()); ++count) {
    const auto* store = dyn_cast<StoreInst>(earlier);
    if (!store) continue;
    Type* type = store->getValueOperand()->getType();
    const std::optional<int64_t> offset =
        store->getPointerOperand()->getPointerOffsetFrom(copy.getRawSource(), layout);
    if (offset && *offset >= 0 && *offset < bytes && type->isSingleValueType() &&
        layout.typeSizeEqualsStoreSize(type) &&
        *offset + static_cast<int64_t>(layout.getTypeStoreSize(type)) <= bytes)
      fields.emplace(*offset, type);
  }
  return fields;
}

// It only loads what was stored, in the same pieces. GVN finds out whether that is still there.
bool copyByFields(MemCpyInst& copy) {
  const auto* length = dyn_cast<ConstantInt>(copy.getLength());
  if (!length || length->getZExtValue() > largestCopy || copy.isVolatile()) return false;
  const int64_t bytes = length->getSExtValue();
  const std::map<int64_t, Type*> fields = storedFields(copy, bytes);
  if (fields.empty()) return false;

  IRBuilder<> builder(&copy);
  const auto at = [&](Value* pointer, int64_t offset) {
    return builder.CreateConstInBoundsGEP1_64(builder.getInt8Ty(), pointer, offset);
  };
  SmallVector<std::pair<int64_t, Value*>> pieces;
  for (int64_t offset = 0; offset < bytes;) {
    const auto next = fields.lower_bound(offset);
    const uint64_t gap = (next == fields.end() ? bytes : next->first) - offset;
    Type* type = gap == 0 ? next->second
                          : builder.getIntNTy(8 * bit_floor(std::min(MinAlign(offset, 8), gap)));
    pieces.emplace_back(offset, builder.CreateAlignedLoad(
                                    type, at(copy.getRawSource(), offset),
                                    commonAlignment(copy.getSourceAlign().valueOrOne(), offset)));
    offset += copy.getDataLayout().getTypeStoreSize(type);
  }
  for (const auto& [offset, value] : pieces)
    builder.CreateAlignedStore(value, at(copy.getRawDest(), offset),
                               commonAlignment(copy.getDestAlign().valueOrOne(), offset));
  copy.eraseFromParent();
  return true;
}

}  // namespace

PreservedAnalyses ForwardCopies::run(Function& function, FunctionAnalysisManager&) {
  bool hasChanged = false;
  for (Instruction& instruction : make_early_inc_range(instructions(function)))
    if (auto* copy = dyn_cast<MemCpyInst>(&instruction)) hasChanged |= copyByFields(*copy);
  return hasChanged ? PreservedAnalyses::allInSet<CFGAnalyses>() : PreservedAnalyses::all();
}

}  // namespace weft
