// AVX-512 code clears the upper bits of a mask with a short move between mask registers. LLVM takes
// that move for a plain copy, and loses the clearing when it spills the result. This pass of the
// backend makes it an `or` of the mask with itself, which clears the same bits.
#pragma once

#include <llvm/Pass.h>

namespace weft {

// It has to run between instruction selection and register allocation.
llvm::Pass* createKeepMaskExtensionsPass();

}  // namespace weft
