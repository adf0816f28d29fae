// For a value that may also come from memory, where its code is entered in the middle.
#pragma once

#include <llvm/IR/Instructions.h>
#include <llvm/Transforms/Utils/SSAUpdater.h>

namespace weft {

// Gives each use that does not directly follow `value` the one of the updater's that reaches it.
inline void rewriteLaterUses(llvm::Instruction& value, llvm::SSAUpdater& updater) {
  for (llvm::Use* use : llvm::to_vector(llvm::make_pointer_range(value.uses())))
    if (auto* user = llvm::cast<llvm::Instruction>(use->getUser());
        user->getParent() != value.getParent() || llvm::isa<llvm::PHINode>(user))
      updater.RewriteUse(*use);
}

}  // namespace weft
