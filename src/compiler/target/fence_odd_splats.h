// With AVX-512, LLVM 22's backend miscompiles a 3-vector of one word, such as (int3)(x), that is
// padded, blended and repeated: it fills only the first element, and then reads all three. This
// hides from it where such a padded vector came from.
#pragma once

#include <llvm/IR/Module.h>

namespace weft {

void fenceOddSplats(llvm::Module& module);

}  // namespace weft
