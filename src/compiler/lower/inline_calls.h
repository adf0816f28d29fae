// Inlines every call, except where the copies would make compile time outgrow the source.
// Needs: no recursion.  Leaves: no barrier outside the kernel itself.
#pragma once

#include <llvm/IR/Module.h>

namespace weft {

enum class Inlining { withinBudget, everything };

void inlineCalls(llvm::Module& module, Inlining extent);

// Brings every instruction that `isWanted` into the kernel itself.
void inlineHoldersOf(llvm::Module& module,
                     llvm::function_ref<bool(const llvm::Instruction&)> isWanted);

}  // namespace weft
