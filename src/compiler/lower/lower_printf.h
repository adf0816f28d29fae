// Turns each printf into stores to a private block, and a call of __weft_host_printf with that.
// Needs: nothing.  Leaves: no variadic call. support/kernel_printf.h describes the block.
#pragma once

#include <llvm/IR/Module.h>

namespace weft {

void lowerPrintf(llvm::Module& module);

}  // namespace weft
