// Lets the loads of a private `volatile` variable take the value that was last stored. Code for
// GPUs has such variables to steer a compiler's use of registers, and nobody else can write them.
// The stores stay, and so does a loop that only counts in one.
// Needs: variables that are not yet promoted.
#pragma once

#include <llvm/IR/Module.h>

namespace weft {

void forwardVolatile(llvm::Module& module);

}  // namespace weft
