// One thread owns a work-group's local memory, so atomics there become plain loads and stores.
// Needs: the code is vectorised, with the lanes of each atomic taking turns.
#pragma once

#include <llvm/IR/Module.h>

namespace weft {

void unlockLocalAtomics(llvm::Module& module);

}  // namespace weft
