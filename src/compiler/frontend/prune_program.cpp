#include "compiler/frontend/prune_program.h"

#include <llvm/Analysis/ConstantFolding.h>

#include "compiler/ir/reachability.h"
#include "compiler/versions/llvm.h"

namespace weft {

using namespace llvm;

namespace {

void resolveAliases(Module& module) {
  for (GlobalAlias& alias : make_early_inc_range(module.aliases())) {
    alias.replaceAllUsesWith(alias.getAliasee());
    alias.eraseFromParent();
  }
}

// They only serve linking, and a function in one could not lose its body later.
void dropComdats(Module& module) {
  for (GlobalObject& object : module.global_objects()) object.setComdat(nullptr);
}

// Clang leaves a conversion that saturates as a call, and `(int)4.5L` would keep a long double.
void foldConversions(Module& module) {
  for (Function& function : module) {
    if (!is_contained({Intrinsic::fptosi_sat, Intrinsic::fptoui_sat}, function.getIntrinsicID()))
      continue;
    for (User* user : make_early_inc_range(function.users())) {
      auto* call = cast<Instruction>(user);
      Constant* result = ConstantFoldInstruction(call, module.getDataLayout());
      if (!result) continue;
      call->replaceAllUsesWith(result);
      call->eraseFromParent();
    }
  }
}

// Variables stay, since their total size is the answer to a query.
void dropUnreached(Module& module) {
  Globals roots;
  insertAll(roots, kernelsOf(module));
  for (StringRef list : {"llvm.used", "llvm.compiler.used", "llvm.global.annotations"})
    if (GlobalVariable* variable = module.getNamedGlobal(list)) variable->eraseFromParent();
  for (GlobalVariable& variable : module.globals())
    if (!variable.isDeclaration() && !variable.isConstant()) roots.insert(&variable);
  const Globals reached = Reachability().from(std::move(roots));

  for (GlobalValue& global : make_early_inc_range(module.global_values())) {
    if (reached.contains(&global)) continue;
    global.replaceAllUsesWith(PoisonValue::get(global.getType()));
    global.eraseFromParent();
  }
}

}  // namespace

void pruneProgram(Module& module) {
  resolveAliases(module);
  dropComdats(module);
  foldConversions(module);
  dropUnreached(module);
}

}  // namespace weft
