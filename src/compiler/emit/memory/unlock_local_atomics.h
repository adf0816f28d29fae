// One thread owns a work-group's local memory, so atomics there become plain loads and stores.
// Needs: vectorised code, in which each atomic runs one lane at a time.
#pragma once

#include <llvm/IR/Module.h>

namespace weft {

void unlockLocalAtomics(llvm::Module& module);

}  // namespace weft
