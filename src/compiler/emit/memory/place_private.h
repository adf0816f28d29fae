// Moves what is left of private memory to scratch, with a place for each lane. Where it can, it
// lays the lanes' elements side by side, so that a uniform index makes a contiguous access.
// Needs: item parameters, and no recursion.  Leaves: no alloca.
#pragma once

#include <llvm/IR/Module.h>

#include "compiler/analysis/parameter_shapes.h"
#include "compiler/ir/scratch_layout.h"

namespace weft {

// The kernel's own variables get room for `packets` packets, so that they outlast a barrier.
void placePrivate(llvm::Module& module, const Plan& plan, uint64_t packets, ScratchLayout& scratch);

}  // namespace weft
