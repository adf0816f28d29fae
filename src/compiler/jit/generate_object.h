// Runs LLVM's backend.
#pragma once

#include <llvm/IR/Module.h>
#include <llvm/Target/TargetMachine.h>

#include <string>

namespace weft {

// Returns a relocatable ELF object, which holds no address of this process. The backend changes
// `module` as it works. Its errors are thrown as CL_BUILD_PROGRAM_FAILURE.
std::string generateObject(llvm::Module& module, llvm::TargetMachine& machine);

}  // namespace weft
