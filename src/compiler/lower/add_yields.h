// Lets one packet wait for another of its group. Each loop that may spin gets a point at which its
// packet can make way for the others: see make_resumable.h.
// Needs: normalised control flow.  Leaves: the same, and all such loops in the kernel itself.
#pragma once

#include "compiler/analysis/waits.h"

namespace weft {

void addYields(llvm::Function& kernel, llvm::ArrayRef<BackEdge> loops);

}  // namespace weft
