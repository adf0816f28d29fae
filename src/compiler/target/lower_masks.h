// Before AVX-512, a mask lives in an ordinary vector register. Left as a vector of i1, it is packed
// into narrow elements at the end of every block and unpacked again at each use. This pass keeps
// masks as the words that comparisons give, and tests their sign where an i1 is needed.
// It also keeps the backend from making masked stores, which are very slow on some processors.
#pragma once

#include <llvm/IR/Module.h>

namespace weft {

void lowerMasks(llvm::Module& module);

}  // namespace weft
