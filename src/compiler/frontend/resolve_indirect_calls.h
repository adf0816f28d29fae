// Turns each call through a function pointer into a switch over direct calls, which can be inlined
// and vectorised. A function's address becomes a number, the same in every kernel of the program.
// Needs: the whole program.  Leaves: no function whose address is taken, and no indirect call.
#pragma once

#include <llvm/IR/Module.h>

namespace weft {

// Returns whether any function had its address taken.
bool resolveIndirectCalls(llvm::Module& module);

}  // namespace weft
