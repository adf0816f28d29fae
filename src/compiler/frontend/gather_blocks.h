// Gives Clang's calls for enqueue_kernel and the kernel queries the form of compiler/ir/blocks.h.
// Leaves: no function whose address is in a block's literal. Clang calls blocks directly.
#pragma once

#include <llvm/IR/Module.h>

namespace weft {

void gatherBlocks(llvm::Module& module);

}  // namespace weft
