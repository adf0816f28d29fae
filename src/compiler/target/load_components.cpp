#include "compiler/target/load_components.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

namespace weft {

using namespace llvm;

namespace {

// Bytes and shorts need a shuffle to be broadcast, even from memory.
bool isOnlyTakenApart(const LoadInst& load) {
  const auto* type = dyn_cast<FixedVectorType>(load.getType());
  if (!type || !load.isSimple() || !is_contained({32U, 64U}, type->getScalarSizeInBits()))
    return false;
  return all_of(load.users(), [&](const User* user) {
    const auto* index =
        isa<ExtractElementInst>(user) ? dyn_cast<ConstantInt>(user->getOperand(1)) : nullptr;
    return index && index->getValue().ult(type->getNumElements());
  });
}

void split(LoadInst& load) {
  IRBuilder<> builder(&load);
  Type* component = load.getType()->getScalarType();
  for (User* user : make_early_inc_range(load.users())) {
    const uint64_t offset = cast<ConstantInt>(user->getOperand(1))->getZExtValue() *
                            component->getScalarSizeInBits() / 8;
    user->replaceAllUsesWith(builder.CreateAlignedLoad(
        component, builder.CreatePtrAdd(load.getPointerOperand(), builder.getInt64(offset)),
        commonAlignment(load.getAlign(), offset)));
    cast<Instruction>(user)->eraseFromParent();
  }
  load.eraseFromParent();
}

}  // namespace

void loadComponents(Module& module) {
  SmallVector<LoadInst*> loads;
  for (Function& function : module)
    for (Instruction& instruction : instructions(function))
      if (auto* load = dyn_cast<LoadInst>(&instruction); load && isOnlyTakenApart(*load))
        loads.push_back(load);
  for (LoadInst* load : loads) split(*load);
}

}  // namespace weft
