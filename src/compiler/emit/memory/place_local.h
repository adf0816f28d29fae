// Moves `local` variables to scratch.
// Needs: item parameters.
#pragma once

#include <llvm/IR/Module.h>

#include "compiler/ir/scratch_layout.h"

namespace weft {

// A new `local` variable that stands beside `model`, and is aligned as that is.
llvm::GlobalVariable& addLocalBeside(llvm::GlobalVariable& model, uint64_t bytes);

// Where groups of one work-item are fused, each lane needs `local` variables of its own.
void repeatLocalForLanes(llvm::Module& module);
// The bytes that such variables take for each lane.
uint64_t localBytesOfLane(const llvm::Module& module);

void placeLocal(llvm::Module& module, unsigned lanes, ScratchLayout& scratch);

}  // namespace weft
