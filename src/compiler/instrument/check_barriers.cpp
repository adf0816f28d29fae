#include "compiler/instrument/check_barriers.h"

#include "compiler/ir/primitives.h"
#include "compiler/ir/reachability.h"

namespace weft {

using namespace llvm;

namespace {

constexpr StringLiteral markName = "__weft_marked_barrier";

}  // namespace

// A collective promises no fence, but every driver has one there.
void markBarriers(Module& module) {
  for (Function& function : make_early_inc_range(module)) {
    const StringRef name = sourceName(function);
    const bool hasFlags = name == "barrier" || name == "work_group_barrier";
    if (!function.isDeclaration() ||
        !(hasFlags || name == "wait_group_events" || name.starts_with("work_group_")))
      continue;
    for (User* user : function.users()) {
      IRBuilder<> builder(cast<CallInst>(user));
      builder.CreateCall(
          module.getOrInsertFunction(markName, builder.getVoidTy(), builder.getInt32Ty()),
          hasFlags ? user->getOperand(0) : builder.getInt32(UINT32_MAX));
    }
  }
}

void reportMarkedBarriers(Module& module, CheckCalls& calls) {
  Function* mark = module.getFunction(markName);
  if (!mark) return;
  for (User* user : make_early_inc_range(mark->users())) {
    auto& call = cast<CallInst>(*user);
    IRBuilder<> builder(&call);
    calls.call(builder, checkBarrierName, calls.addSite(call, CheckSite::Action::barrier),
               call.getArgOperand(0));
    call.eraseFromParent();
  }
  mark->eraseFromParent();
}

}  // namespace weft
