#include "compiler/lower/forward_volatile.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Operator.h>

namespace weft {

using namespace llvm;

namespace {

// There, `volatile` is how a compensated sum keeps its order.
bool hasFastMath(const Module& module) {
  return any_of(module, [](const Function& function) {
    return any_of(instructions(function), [](const Instruction& instruction) {
      return isa<FPMathOperator>(instruction) && instruction.getFastMathFlags().any();
    });
  });
}

bool isReadAsVolatile(const AllocaInst& variable) {
  bool isVolatile = false;
  for (const Use& use : variable.uses()) {
    const auto* user = cast<Instruction>(use.getUser());
    const bool isAccess = isa<LoadInst>(user) || (isa<StoreInst>(user) && use.getOperandNo() == 1);
    if (isAccess ? user->isAtomic() : !user->isLifetimeStartOrEnd()) return false;
    isVolatile |= isa<LoadInst>(user) && user->isVolatile();
  }
  return isVolatile;
}

void forward(AllocaInst& variable) {
  Instruction* written = variable.clone();
  written->insertAfter(&variable);
  for (User* user : to_vector(variable.users())) {
    if (auto* load = dyn_cast<LoadInst>(user)) load->setVolatile(false);
    if (auto* store = dyn_cast<StoreInst>(user)) {
      Instruction* copy = store->clone();
      copy->setOperand(1, written);
      copy->insertAfter(store);
      store->setVolatile(false);
    }
  }
}

}  // namespace

void forwardVolatile(Module& module) {
  SmallVector<AllocaInst*> variables;
  for (Function& function : module)
    for (Instruction& instruction : instructions(function))
      if (auto* variable = dyn_cast<AllocaInst>(&instruction);
          variable && variable->getAllocatedType()->isSingleValueType() &&
          isReadAsVolatile(*variable))
        variables.push_back(variable);
  const bool keepsFloats = !variables.empty() && hasFastMath(module);
  for (AllocaInst* variable : variables)
    if (!keepsFloats || !variable->getAllocatedType()->isFPOrFPVectorTy()) forward(*variable);
}

}  // namespace weft
