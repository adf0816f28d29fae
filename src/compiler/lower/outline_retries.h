// A loop that retries a compare-and-swap on what it has just read never waits for another
// work-item. This moves each such loop to a function that the lanes call one by one, so that the
// rest of the kernel can still be widened. Needs: simplified code, and item parameters.
#pragma once

#include <llvm/IR/Module.h>

namespace weft {

// Whether the block goes round until a compare-and-swap finds what the block has just read.
bool retriesExchange(llvm::BasicBlock& block);

void outlineRetries(llvm::Module& module);

}  // namespace weft
