#include "compiler/lower/keep_converged.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

#include "compiler/analysis/lockstep.h"

namespace weft {

using namespace llvm;

void keepingConverged(Module& module, function_ref<void()> optimize) {
  SmallVector<Instruction*> accesses;
  for (Function& function : module)
    for (Instruction& instruction : instructions(function))
      if (const Value* pointer = getLoadStorePointerOperand(&instruction);
          pointer && instruction.isVolatile() && mayPointToLocal(pointer))
        accesses.push_back(&instruction);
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
