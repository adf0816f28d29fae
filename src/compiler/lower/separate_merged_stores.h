// The optimiser of a SPIR-V producer sinks the stores of several paths to where they meet. If they
// assign to components of vectors, this gives each path its own store back, which can be narrowed.
#pragma once

#include <llvm/IR/Function.h>

namespace weft {

void separateMergedStores(llvm::Function& function);

}  // namespace weft
