// Keeps what the search for uninitialised values needs of the program's own code.
#pragma once

#include <llvm/IR/Module.h>

namespace weft {

// Gives each variable that can be promoted a mark for its first value, and marks its reads.
void markUnsetVariables(llvm::Module& module);

// A built-in may branch on a value that the program never uses, so only these count as uses.
// Needs: the program's own calls inlined, and built-ins that are not yet linked.
void markOwnBranches(llvm::Function& kernel);
bool isOwnBranch(const llvm::Instruction& instruction);

}  // namespace weft
