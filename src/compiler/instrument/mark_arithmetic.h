// Marks where the program's own arithmetic has no defined result, or makes a NaN of numbers.
// Needs: code from a front end, before any step has given those cases a meaning.
#pragma once

#include <llvm/IR/Module.h>

#include "support/settings.h"

namespace weft {

void markArithmetic(llvm::Module& module, Checks checks);

}  // namespace weft
