// A load is steady if nothing can write to its object from the barrier before it to the one after.
// Only then do all packets of a group find the same value at one address. That the source has no
// race is not enough: LLVM makes every work-item run a load that only the writer was to run.
#pragma once

#include <llvm/IR/Instructions.h>

namespace weft {

// Needs: every barrier in the kernel itself, and what ObjectSet needs.
// Leaves: a mark on each steady load. A pass that drops the mark only costs speed.
void markSteadyLoads(llvm::Function& kernel);

void markSteady(llvm::LoadInst& load);
bool isSteady(const llvm::LoadInst& load);

}  // namespace weft
