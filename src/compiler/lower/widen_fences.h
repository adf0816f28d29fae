// A fence of work-group scope only stops the compiler, since one thread runs a whole group. In a
// variant that runs by work-item, a group may lie on two threads, so this makes each a real fence.
// Needs: built-ins linked.
#pragma once

#include <llvm/IR/Module.h>

namespace weft {

void widenFences(llvm::Module& module);

}  // namespace weft
