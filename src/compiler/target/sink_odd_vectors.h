// The backend passes a vector whose length is no power of two from block to block one element at a
// time. This makes such a vector again, from its parts, in each block that uses it.
#pragma once

#include <llvm/IR/Module.h>

namespace weft {

void sinkOddVectors(llvm::Module& module);

}  // namespace weft
