// The host as LLVM sees it, and the move of a portable module onto it.
#pragma once

#include <llvm/IR/Module.h>
#include <llvm/Target/TargetMachine.h>

#include <memory>

#include "support/cpu_level.h"

namespace weft {

// What a processor may have beyond its level. No result depends on it.
enum class CpuExtensions { none, forBytes };

// Those of this processor that go with cpuLevel().
CpuExtensions cpuExtensions();
CpuExtensions extensionsOf(const llvm::TargetMachine& machine);

// A machine serves one thread at a time.
std::unique_ptr<llvm::TargetMachine> createTargetMachine(
    CpuLevel level, CpuExtensions extensions = CpuExtensions::none);

// Turns a spir64 module into one for `machine`. Address spaces stay as they are.
void retarget(llvm::Module& module, const llvm::TargetMachine& machine);

}  // namespace weft
