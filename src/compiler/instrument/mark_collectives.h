// Marks what a group or a sub-group has to do together: barriers, async copies and their events,
// and the functions of sub-groups.
// Needs: the program's own calls inlined, and built-ins that are not yet linked.
#pragma once

#include <llvm/IR/Function.h>

#include "support/settings.h"

namespace weft {

void markCollectives(llvm::Function& kernel, Checks checks);

// The instructions that carry out async copies.  Needs: built-ins inlined.
llvm::DenseSet<const llvm::Instruction*> findAsyncCopies(const llvm::Function& kernel);

}  // namespace weft
