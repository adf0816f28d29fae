// ScalarEvolution reads all the branches before a loop to count its trips, and forgets all that
// follows from a loop that changes. So its time grows with the square of a function's loops.
#pragma once

#include <llvm/Analysis/LoopInfo.h>

namespace weft {

// Such a function goes without loop passes and trip counts.
inline bool hasTooManyLoops(const llvm::LoopInfo& loops) {
  return loops.getLoopsInPreorder().size() > 320;
}

}  // namespace weft
