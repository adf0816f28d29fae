// Removes the functions and variables that nothing refers to and that the module does not export.
#pragma once

#include <llvm/IR/Module.h>

namespace weft {

void removeUnused(llvm::Module& module);

}  // namespace weft
