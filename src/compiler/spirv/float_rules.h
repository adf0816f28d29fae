// The liberties that a module allows with floating-point arithmetic.
#pragma once

#include "compiler/spirv/translation.h"

namespace weft::spirv {

llvm::FastMathFlags mathFlagsOf(const Operation& operation);

// Fuses each product with the sum that alone uses it. Doing so here, as Clang does, and not in the
// backend, makes every variant of a kernel give the same bits.
void contractProducts(llvm::Function& function);

}  // namespace weft::spirv
