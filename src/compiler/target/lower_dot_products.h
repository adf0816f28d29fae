// Defines __weft_each_dot_<signs>, the dot product of the bytes of two words, in the form that the
// code generator turns into multiply-and-add instructions on pairs of 16-bit integers.
// Needs: no later pass moves code, since that form is recognised only within one block.
#pragma once

#include "compiler/target/target_machine.h"

namespace weft {

void lowerDotProducts(llvm::Module& module, CpuExtensions extensions);

}  // namespace weft
