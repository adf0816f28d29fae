// Rewrites the accesses to a private variable so that its units lie `lanes` units apart, which
// leaves room for the other lanes' between them.
#pragma once

#include <llvm/IR/Instructions.h>

namespace weft {

// The size in bytes that every access can be cut into; zero if the variable's address escapes, or
// if it is reached in units too small to be worth it.
unsigned interleavingUnit(llvm::AllocaInst& variable, bool splitsVectors);

// `first` is where this lane's first unit goes. Erases the variable.
void interleaveVariable(llvm::AllocaInst& variable, unsigned unit, unsigned lanes,
                        llvm::Value* first);

}  // namespace weft
