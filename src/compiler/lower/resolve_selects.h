// A phi may take a select on the very condition of the branch that leads to it. This gives the phi
// the side that the branch implies. SYCL steps through a rounded range in such a loop, whose index
// would otherwise seem to vary freely between lanes.
// Leaves: selects that may be dead.
#pragma once

#include <llvm/IR/Module.h>

namespace weft {

void resolveSelects(llvm::Module& module);

}  // namespace weft
