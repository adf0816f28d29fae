// Cuts a program down to one kernel and what it uses, loading no other function's body.
// Leaves: the kernel as kernelName, and everything else internal and renamed, so that a name of
// the program's own means nothing to LLVM or to the loader.
#pragma once

#include <llvm/IR/Module.h>

namespace weft {

// `index` counts the module's kernels.
void isolateKernel(llvm::Module& module, size_t index);

}  // namespace weft
