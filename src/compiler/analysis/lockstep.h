// Finds kernels that count on a GPU's warp: their work-items pass values to each other through
// volatile local memory, with neither a barrier nor a wait in between.
// Needs: what findWaits needs, and item parameters.
#pragma once

#include "compiler/analysis/waits.h"
#include "compiler/variant_key.h"

namespace weft {

// False for a kernel in which a work-item waits for its neighbour, which in lockstep never ends.
bool countsOnLockstep(llvm::Module& module, const Waits& waits, const VariantKey& key);

// LLVM cannot change the address space of a volatile access, so the pointer may be generic.
bool mayPointToLocal(const llvm::Value* pointer);

}  // namespace weft
