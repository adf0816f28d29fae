// Program-scope variables belong to the program, so all kernels and variants have to share them.
// They are loaded once, as an object of their own, which the kernels import from.
#pragma once

#include <llvm/IR/Module.h>

#include <string>
#include <vector>

namespace weft {

// Leaves nothing but the variables, and returns the names that they are exported by.
std::vector<std::string> keepOnlyVariables(llvm::Module& module);

// Turns the variables into imports of those names. Constants keep their values for the optimiser.
void importVariables(llvm::Module& module);

}  // namespace weft
