// Tells LLVM that the code will run with denormals flushed to zero. It would otherwise fold
// constants without that, and turn a test of a float's bits into a comparison, to which a denormal
// is zero.
#pragma once

#include <llvm/IR/Module.h>

namespace weft {

// It holds only for the functions that the module has so far.
void declareDenormalsFlushed(llvm::Module& module);

}  // namespace weft
