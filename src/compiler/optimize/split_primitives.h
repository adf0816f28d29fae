// Applies the primitives to each component of a vector, which LLVM's scalariser cannot do for
// functions that it does not know.
// Leaves: no __weft_each_* or __weft_all_lanes call with a vector operand.
#pragma once

#include <llvm/IR/Module.h>

namespace weft {

void splitPrimitives(llvm::Module& module);

}  // namespace weft
