// -cl-finite-math-only promises that no value is infinite or NaN, and LLVM deletes code that breaks
// the promise. Yet programs that are built with it start a minimum at INFINITY, or call isnan, and
// GPUs let them. So the promise is dropped for whichever of the two a program names or tests for.
#pragma once

#include <llvm/IR/Module.h>

namespace weft {

void honourSpecialValues(llvm::Module& module);

}  // namespace weft
