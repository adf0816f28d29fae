// Lets one work-item initialise a C++ function's `static` variable, while the others wait for it.
// Needs: IR as Clang made it.  Leaves: no call of __cxa_guard_acquire or __cxa_guard_release.
#pragma once

#include <llvm/IR/Module.h>

namespace weft {

void lockStatics(llvm::Module& module);

}  // namespace weft
