#include "compiler/instrument/partial_access.h"

#include "compiler/ir/wide_values.h"

namespace weft {

using namespace llvm;

namespace {

Value* insertIf(IRBuilder<>& builder, Value* condition, Instruction* access) {
  Instruction& before = *builder.GetInsertPoint();
  BasicBlock* from = before.getParent();
  const DebugLoc location = builder.getCurrentDebugLocation();
  access->insertBefore(SplitBlockAndInsertIfThen(condition, &before, false)->getIterator());
  access->setDebugLoc(location);
  builder.SetInsertPoint(&before);
  builder.SetCurrentDebugLocation(location);
  if (access->getType()->isVoidTy()) return nullptr;
  PHINode* result = builder.CreatePHI(access->getType(), 2);
  result->addIncoming(access, access->getParent());
  result->addIncoming(Constant::getNullValue(access->getType()), from);
  return result;
}

}  // namespace

Value* countPlaces(IRBuilder<>& builder, Value* bytes, Value* limit) {
  Value* fits = builder.CreateICmpULE(bytes, limit);
  if (fits == builder.getFalse()) return builder.getInt64(0);
  Value* places = builder.CreateAdd(builder.CreateSub(limit, bytes), builder.getInt64(1));
  return builder.CreateSelect(fits, places, builder.getInt64(0));
}

Value* repeatIf(IRBuilder<>& builder, Value* condition, const Instruction& access) {
  return insertIf(builder, condition, access.clone());
}

Value* repeatInside(IRBuilder<>& builder, Instruction& access, Value* place, Value* limit,
                    Align alignment) {
  Type* type = getLoadStoreType(&access);
  Type* element = type->getScalarType();
  const uint64_t bytes = access.getDataLayout().getTypeStoreSize(element);
  Value* places = countPlaces(builder, builder.getInt64(bytes), limit);
  Value* result = isa<LoadInst>(access) ? PoisonValue::get(type) : nullptr;
  for (unsigned i = 0; i < elementCount(type); ++i) {
    Value* offset = builder.getInt64(i * bytes);
    Value* isInside = builder.CreateICmpULT(builder.CreateAdd(place, offset), places);
    Value* pointer = builder.CreatePtrAdd(getLoadStorePointerOperand(&access), offset);
    const Align own = commonAlignment(alignment, i * bytes);
    if (result) {
      Value* read =
          insertIf(builder, isInside, new LoadInst(element, pointer, "", access.isVolatile(), own));
      result = type->isVectorTy() ? builder.CreateInsertElement(result, read, i) : read;
    } else {
      Value* written = cast<StoreInst>(access).getValueOperand();
      if (type->isVectorTy()) written = builder.CreateExtractElement(written, i);
      insertIf(builder, isInside, new StoreInst(written, pointer, access.isVolatile(), own));
    }
  }
  return result;
}

}  // namespace weft
