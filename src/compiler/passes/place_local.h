// Moves `local` variables to scratch.
// Needs: item parameters.
#pragma once

#include <llvm/IR/Module.h>

#include "compiler/scratch_layout.h"

namespace weft {

// Where groups of one work-item are fused, each lane needs `local` variables of its own.
void repeatLocalForLanes(llvm::Module& module);
// The bytes that such variables take for each lane.
uint64_t localBytesOfLane(const llvm::Module& module);

void placeLocal(llvm::Module& module, unsigned lanes, ScratchLayout& scratch);

// Answers __weft_is_local and __weft_is_private. Private memory is the given part of scratch, and
// any other pointer into scratch is local.
void lowerSpaceTests(llvm::Module& module, uint64_t privateBegin, uint64_t privateEnd);

}  // namespace weft
