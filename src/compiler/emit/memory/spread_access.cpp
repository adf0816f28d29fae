#include "compiler/emit/memory/spread_access.h"

#include <llvm/IR/IRBuilder.h>

#include "compiler/versions/llvm.h"

namespace weft {

using namespace llvm;

void spreadAccess(Instruction& access, Value* start, unsigned unit, uint64_t distance) {
  IRBuilder<> builder(&access);
  Type* type = getLoadStoreType(&access);
  const unsigned count = access.getDataLayout().getTypeStoreSize(type) / unit;
  if (count == 1) {
    const unsigned operand = isa<LoadInst>(access) ? 0 : 1;
    access.setOperand(operand, start);
    setAlignment(access, commonAlignment(getLoadStoreAlignment(&access), unit));
    return;
  }

  const bool isElement = type->getScalarSizeInBits() == 8 * unit;
  auto* pieces =
      FixedVectorType::get(isElement ? type->getScalarType() : builder.getIntNTy(8 * unit), count);
  const auto address = [&](uint64_t i) {
    return builder.CreateInBoundsPtrAdd(start, builder.getInt64(i * distance));
  };
  if (auto* store = dyn_cast<StoreInst>(&access)) {
    Value* value = builder.CreateBitCast(store->getValueOperand(), pieces);
    for (unsigned i = 0; i < count; ++i) {
      Value* piece = builder.CreateExtractElement(value, i);
      builder.CreateAlignedStore(piece, address(i), Align(unit));
    }
  } else {
    Value* value = PoisonValue::get(pieces);
    for (unsigned i = 0; i < count; ++i)
      value = builder.CreateInsertElement(
          value, builder.CreateAlignedLoad(pieces->getElementType(), address(i), Align(unit)), i);
    access.replaceAllUsesWith(builder.CreateBitCast(value, type));
  }
  access.eraseFromParent();
}

}  // namespace weft
