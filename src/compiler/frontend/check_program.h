// Finds what only a whole program can get wrong, and what the kernel compiler could not compile.
#pragma once

#include <llvm/IR/Module.h>

namespace weft {

// Returns false if it wrote an error to the log.
bool checkProgram(llvm::Module& module, llvm::raw_ostream& log);

}  // namespace weft
