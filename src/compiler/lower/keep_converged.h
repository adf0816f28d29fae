// LLVM may copy a block for each way into it, and the lanes of a packet would then run the copies
// one after the other. A convergent call before each volatile access to local memory rules that
// out. A volatile copy within local memory becomes two such accesses, a read and then a write.
#pragma once

#include <llvm/IR/Module.h>

namespace weft {

// Runs `optimize` with those calls in place, and then removes them.
void keepingConverged(llvm::Module& module, llvm::function_ref<void()> optimize);

}  // namespace weft
