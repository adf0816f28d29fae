// LLVM selects instructions and splits live ranges a block at a time, in a time that grows with the
// square of the block's length. This pass of the backend cuts very long blocks into short ones.
#pragma once

#include <llvm/Pass.h>

#include "compiler/kernel_plan.h"

namespace weft {

// It has to run after CodeGenPrepare, which would join the pieces again.
llvm::Pass* createSplitLongBlocksPass(Effort effort);

}  // namespace weft
