// Brings accesses that follow each other into one run, so that one branch guards them all. The
// vectoriser can then still combine neighbours, such as the components of a pixel.
#pragma once

#include <llvm/IR/Instruction.h>

namespace weft {

// Takes as many as it can from the front of `accesses`, which are in the order of the code, and
// leaves nothing between those. What uses their results moves behind them. Returns their count.
size_t gatherBatch(llvm::ArrayRef<llvm::Instruction*> accesses);

}  // namespace weft
