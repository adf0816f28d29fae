#include "compiler/lower/widen_fences.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

namespace weft {

using namespace llvm;

void widenFences(Module& module) {
  for (Function& function : module)
    for (Instruction& instruction : instructions(function))
      if (auto* fence = dyn_cast<FenceInst>(&instruction)) fence->setSyncScopeID(SyncScope::System);
}

}  // namespace weft
