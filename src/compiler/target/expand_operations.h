// Replaces operations on integer vectors that the processor lacks, where LLVM's own expansion is
// much longer than need be or goes element by element.
// Needs: vectorised code.  Leaves: dead code to clean up.
#pragma once

#include <llvm/IR/Module.h>

#include "support/cpu_level.h"

namespace weft {

void expandOperations(llvm::Module& module, CpuLevel level);

}  // namespace weft
