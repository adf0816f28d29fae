#include "compiler/lower/keep_converged.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

#include "compiler/analysis/lockstep.h"

namespace weft {

using namespace llvm;

namespace {

// Lanes copy memory one after the other, so each must have read its source before any writes.
void copyByWayOfPrivate(MemTransferInst& copy, uint64_t bytes) {
  IRBuilder<> builder(&copy.getFunction()->getEntryBlock().front());
  AllocaInst* held = builder.CreateAlloca(ArrayType::get(builder.getInt8Ty(), bytes));
  held->setAlignment(copy.getSourceAlign().valueOrOne());
  builder.SetInsertPoint(&copy);
  builder.CreateMemCpy(held, held->getAlign(), copy.getRawSource(), copy.getSourceAlign(), bytes,
                       /*isVolatile=*/true);
  builder.CreateMemCpy(copy.getRawDest(), copy.getDestAlign(), held, held->getAlign(), bytes,
                       /*isVolatile=*/true);
  copy.eraseFromParent();
}

void splitLocalCopies(Function& function) {
  for (Instruction& instruction : make_early_inc_range(instructions(function))) {
    auto* copy = dyn_cast<MemTransferInst>(&instruction);
    if (copy && copy->isVolatile() && isa<ConstantInt>(copy->getLength()) &&
        mayPointToLocal(copy->getRawSource()) && mayPointToLocal(copy->getRawDest()))
      copyByWayOfPrivate(*copy, cast<ConstantInt>(copy->getLength())->getZExtValue());
  }
}

bool isVolatileLocalAccess(const Instruction& instruction) {
  if (!instruction.isVolatile()) return false;
  if (const auto* copy = dyn_cast<MemTransferInst>(&instruction))
    return mayPointToLocal(copy->getRawSource()) || mayPointToLocal(copy->getRawDest());
  const Value* pointer = getLoadStorePointerOperand(&instruction);
  return pointer && mayPointToLocal(pointer);
}

}  // namespace

void keepingConverged(Module& module, function_ref<void()> optimize) {
  SmallVector<Instruction*> accesses;
  for (Function& function : module) {
    splitLocalCopies(function);
    for (Instruction& instruction : instructions(function))
      if (isVolatileLocalAccess(instruction)) accesses.push_back(&instruction);
  }
  if (accesses.empty()) return optimize();

  Function& mark = *Function::Create(FunctionType::get(Type::getVoidTy(module.getContext()), false),
                                     Function::ExternalLinkage, "weft.converged", module);
  mark.setConvergent();
  mark.setOnlyAccessesInaccessibleMemory();
  mark.setDoesNotThrow();
  mark.setWillReturn();
  for (Instruction* access : accesses) IRBuilder<>(access).CreateCall(&mark);
  optimize();
  for (User* call : make_early_inc_range(mark.users())) cast<CallInst>(call)->eraseFromParent();
  mark.eraseFromParent();
}

}  // namespace weft
