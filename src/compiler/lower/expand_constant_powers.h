// Turns pow and pown with a small constant exponent into multiplications. A half in the exponent
// adds a square root, and a minus sign a division.
// Needs: built-ins that are not yet linked.
#pragma once

#include <llvm/IR/Module.h>

namespace weft {

void expandConstantPowers(llvm::Module& module);

}  // namespace weft
