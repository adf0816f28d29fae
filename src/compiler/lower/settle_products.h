// Decides, for each product and sum that may be fused, whether it is. Left open, the choice would
// depend on which operands are constants, and so differ between the variants of a kernel.
#pragma once

#include <llvm/IR/Module.h>

#include "support/cpu_level.h"

namespace weft {

void settleProducts(llvm::Module& module, CpuLevel level);

}  // namespace weft
