#include "compiler/ir/rewriting.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Transforms/Utils/SSAUpdater.h>

#include "compiler/ir/annotations.h"

namespace weft {

using namespace llvm;

AllocaInst* addVariable(IRBuilderBase& builder, Type* type, const Twine& name) {
  BasicBlock& entry = builder.GetInsertBlock()->getParent()->getEntryBlock();
  return IRBuilder<>(&entry, entry.begin()).CreateAlloca(type, nullptr, name);
}

CallInst* callLibrary(IRBuilderBase& builder, StringRef name, Type* result,
                      ArrayRef<Value*> arguments) {
  const auto types = map_to_vector(arguments, [](const Value* value) { return value->getType(); });
  FunctionCallee callee = builder.GetInsertBlock()->getModule()->getOrInsertFunction(
      name, FunctionType::get(result, types, false));
  if (auto* function = dyn_cast<Function>(callee.getCallee())) {
    function->setCallingConv(CallingConv::SPIR_FUNC);
    function->addFnAttr(builtinAttribute);
  }
  CallInst* call = builder.CreateCall(callee, arguments);
  call->setCallingConv(CallingConv::SPIR_FUNC);
  return call;
}

void replaceCalls(Function& function, CallReplacement replacement) {
  for (User* user : make_early_inc_range(function.users())) {
    auto* call = dyn_cast<CallInst>(user);
    if (!call || call->getCalledOperand() != &function) continue;
    IRBuilder<> builder(call);
    Value* result = replacement(builder, *call);
    if (!result) continue;
    call->replaceAllUsesWith(result);
    call->eraseFromParent();
  }
  if (function.use_empty() && function.isDeclaration()) function.eraseFromParent();
}

void rewriteLaterUses(Instruction& value, SSAUpdater& updater) {
  for (Use* use : to_vector(make_pointer_range(value.uses())))
    if (auto* user = cast<Instruction>(use->getUser());
        user->getParent() != value.getParent() || isa<PHINode>(user))
      updater.RewriteUse(*use);
}

}  // namespace weft
