// LLVM aligns the slots of wide registers only in a function that has a frame pointer, and a slot
// that straddles two cache lines is slow. This spends that register where vectors may be spilled.
#pragma once

#include <llvm/IR/Module.h>

#include "support/cpu_level.h"

namespace weft {

void alignSpills(llvm::Module& module, CpuLevel level);

}  // namespace weft
