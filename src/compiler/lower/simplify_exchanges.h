// Turns a compare-and-swap that only adds to what it has just read, or the like, into one atomic
// update, and drops the code that tries again. OpenCL 1.2 has no other way to add floats.
// Needs: simplified code.
#pragma once

#include <llvm/IR/Module.h>

namespace weft {

void simplifyExchanges(llvm::Module& module);

}  // namespace weft
