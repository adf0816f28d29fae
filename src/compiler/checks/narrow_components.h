// Clang reads and writes a whole vector for the sake of one component, as in `a[i].x = 0`. This
// leaves only the accesses that the source means, so that the others raise no report.
#pragma once

#include <llvm/IR/Function.h>

namespace weft {

void narrowComponentAccesses(llvm::Function& function);

}  // namespace weft
