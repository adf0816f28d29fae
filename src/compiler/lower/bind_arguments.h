// Makes constants of the small arguments that the form of the code depends on: strides and
// divisors. Other arguments stay free, so that they can change at no cost. Needs: simplified code
// with item parameters.
#pragma once

#include <llvm/IR/Function.h>

#include "compiler/variant_key.h"

namespace weft {

// Returns those that it has bound.
std::vector<SmallArgument> bindArguments(llvm::Function& kernel,
                                         llvm::ArrayRef<SmallArgument> offered);

}  // namespace weft
