#include "compiler/instrument/mark_variables.h"

#include <llvm/Transforms/Utils/PromoteMemToReg.h>

#include "compiler/instrument/marks.h"

namespace weft {

using namespace llvm;

namespace {

constexpr StringLiteral ownBranchKind = "weft.own";

// Clang reads a whole vector to assign to a component.
bool isOnlyPutBack(const Value& value, const AllocaInst& variable) {
  return all_of(value.users(), [&](const User* user) {
    if (const auto* store = dyn_cast<StoreInst>(user))
      return store->getPointerOperand() == &variable;
    return isa<InsertElementInst, ShuffleVectorInst>(user) && isOnlyPutBack(*user, variable);
  });
}

void markVariable(AllocaInst& variable, const DominatorTree& dominators) {
  SmallVector<LoadInst*> loads;
  SmallVector<StoreInst*> stores;
  SmallVector<Instruction*> starts = {&variable};
  for (User* user : variable.users()) {
    if (auto* load = dyn_cast<LoadInst>(user)) loads.push_back(load);
    if (auto* store = dyn_cast<StoreInst>(user)) stores.push_back(store);
    if (auto* call = dyn_cast<IntrinsicInst>(user);
        call && call->getIntrinsicID() == Intrinsic::lifetime_start)
      starts.push_back(call);
  }
  // Uses are listed from the last to the first, so this is the initialiser if there is one.
  if (all_of(loads, [&](const LoadInst* load) {
        return !stores.empty() && dominators.dominates(stores.back(), load);
      }))
    return;
  Type* type = loads.front()->getType();
  if (type->isTargetExtTy() || type->isAggregateType()) return;
  for (Instruction* start : starts) {
    IRBuilder<> builder(start->getNextNode());
    builder.CreateStore(markValue(builder, unsetMark, Constant::getNullValue(type)), &variable);
  }
  for (LoadInst* load : loads) {
    if (isOnlyPutBack(*load, variable)) continue;
    IRBuilder<> builder(load->getNextNode());
    builder.SetCurrentDebugLocation(load->getDebugLoc());
    Value* marked = markValue(builder, readMark, load, variable.getName().split('.').first);
    load->replaceUsesWithIf(marked, [&](const Use& use) { return use.getUser() != marked; });
  }
}

}  // namespace

void markUnsetVariables(Module& module) {
  for (Function& function : module) {
    if (function.isDeclaration()) continue;
    const DominatorTree dominators(function);
    for (Instruction* instruction : to_vector(make_pointer_range(function.getEntryBlock())))
      if (auto* variable = dyn_cast<AllocaInst>(instruction);
          variable && isAllocaPromotable(variable))
        markVariable(*variable, dominators);
  }
}

void markOwnBranches(Function& kernel) {
  for (BasicBlock& block : kernel)
    if (block.getTerminator()->getNumSuccessors() > 1)
      block.getTerminator()->setMetadata(ownBranchKind, MDNode::get(kernel.getContext(), {}));
}

bool isOwnBranch(const Instruction& instruction) {
  return instruction.isTerminator() && instruction.getNumSuccessors() > 1 &&
         instruction.hasMetadata(ownBranchKind);
}

}  // namespace weft
