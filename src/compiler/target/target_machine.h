// The host as LLVM sees it, and the move of a portable module onto it.
#pragma once

#include <llvm/IR/Module.h>
#include <llvm/Target/TargetMachine.h>

#include <memory>

#include "support/cpu_level.h"

namespace weft {

// A machine serves one thread at a time.
std::unique_ptr<llvm::TargetMachine> createTargetMachine(CpuLevel level);

// Turns a spir64 module into one for `machine`. Address spaces stay as they are.
void retarget(llvm::Module& module, const llvm::TargetMachine& machine);

}  // namespace weft
