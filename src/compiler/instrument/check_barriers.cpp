#include "compiler/instrument/check_barriers.h"

#include "compiler/ir/builtin_table.h"
#include "compiler/ir/primitives.h"

namespace weft {

using namespace llvm;

// A collective promises no fence, but every driver has one there.
void markBarriers(Module& module) {
  for (Function& function : make_early_inc_range(module)) {
    const Builtin& builtin = builtinOf(function);
    if (!builtin.has(Builtin::actsAsBarrier)) continue;
    const bool hasFlags = builtin.has(Builtin::takesFenceFlags);
    for (User* user : function.users()) {
      IRBuilder<> builder(cast<CallInst>(user));
      builder.CreateCall(module.getOrInsertFunction(nameOf(Primitive::checkMark),
                                                    builder.getVoidTy(), builder.getInt32Ty()),
                         hasFlags ? user->getOperand(0) : builder.getInt32(UINT32_MAX));
    }
  }
}

void reportMarkedBarriers(Module& module, CheckCalls& calls) {
  Function* mark = module.getFunction(nameOf(Primitive::checkMark));
  if (!mark) return;
  for (User* user : make_early_inc_range(mark->users())) {
    auto& call = cast<CallInst>(*user);
    IRBuilder<> builder(&call);
    calls.call(builder, nameOf(Primitive::checkNote).str() + "barrier",
               calls.addSite(call, CheckSite::Action::barrier), call.getArgOperand(0));
    call.eraseFromParent();
  }
  mark->eraseFromParent();
}

}  // namespace weft
