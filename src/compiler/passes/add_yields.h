// Lets one sub-group wait for another. Each loop that may be waiting gets a point at which its
// packet can make way for the others: see make_resumable.h.
// Needs: normalised control flow.  Leaves: the same, and all such loops in the kernel itself.
#pragma once

#include <llvm/IR/Function.h>

namespace weft {

// Returns whether there is any such loop.
bool addYields(llvm::Function& kernel);

}  // namespace weft
