#include "compiler/frontend/resolve_indirect_calls.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

namespace weft {

using namespace llvm;

namespace {

struct Target {
  Function* function;
  ConstantInt* address;
};

bool isAddress(const Use& use) {
  const auto* call = dyn_cast<CallBase>(use.getUser());
  return !call || !call->isCallee(&use);
}

// A call through a cast of a function is direct, and loses the cast.
std::vector<CallInst*> findIndirectCalls(Module& module) {
  std::vector<CallInst*> calls;
  for (Function& function : module)
    for (Instruction& instruction : instructions(function)) {
      auto* call = dyn_cast<CallInst>(&instruction);
      if (!call || call->isInlineAsm()) continue;
      if (auto* callee = dyn_cast<Function>(call->getCalledOperand()->stripPointerCasts()))
        call->setCalledOperand(callee);
      else
        calls.push_back(call);
    }
  return calls;
}

std::vector<Target> numberFunctions(Module& module) {
  // C++ takes an odd pointer to a member function for that of a virtual one.
  constexpr uint64_t spacing = 16;
  std::vector<Target> targets;
  for (Function& function : module) {
    function.removeDeadConstantUsers();
    // The address of a label names its function too.
    const auto isTaken = [](Use& use) {
      return isAddress(use) && !isa<BlockAddress>(use.getUser());
    };
    if (none_of(function.uses(), isTaken)) continue;
    ConstantInt* address =
        ConstantInt::get(Type::getInt64Ty(module.getContext()), spacing * (targets.size() + 1));
    function.replaceUsesWithIf(ConstantExpr::getIntToPtr(address, function.getType()), isTaken);
    targets.push_back({&function, address});
  }
  return targets;
}

// A pointer that leads to no function of the call's type calls nothing, and gives zero.
void dispatch(CallInst& call, ArrayRef<Target> targets) {
  BasicBlock* before = call.getParent();
  BasicBlock* after = before->splitBasicBlock(&call);
  IRBuilder<> builder(&call);
  PHINode* result = call.use_empty() ? nullptr : builder.CreatePHI(call.getType(), targets.size());
  before->getTerminator()->eraseFromParent();
  builder.SetInsertPoint(before);
  SwitchInst* choice = builder.CreateSwitch(
      builder.CreatePtrToInt(call.getCalledOperand(), builder.getInt64Ty()), after);
  if (result) result->addIncoming(Constant::getNullValue(call.getType()), before);

  const SmallVector<Value*> arguments(call.args());
  for (const auto& [function, address] : targets) {
    if (function->getFunctionType() != call.getFunctionType()) continue;
    BasicBlock* block = BasicBlock::Create(call.getContext(), "", call.getFunction(), after);
    choice->addCase(address, block);
    builder.SetInsertPoint(block);
    CallInst* direct = builder.CreateCall(function, arguments);
    direct->setAttributes(function->getAttributes().removeFnAttributes(call.getContext()));
    builder.CreateBr(after);
    if (result) result->addIncoming(direct, block);
  }
  if (result) call.replaceAllUsesWith(result);
  call.eraseFromParent();
}

}  // namespace

bool resolveIndirectCalls(Module& module) {
  const std::vector<CallInst*> calls = findIndirectCalls(module);
  const std::vector<Target> targets = numberFunctions(module);
  for (CallInst* call : calls) dispatch(*call, targets);
  return !targets.empty();
}

}  // namespace weft
