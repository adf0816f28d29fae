// Clang assigns to a component, as in `a[i].x = 0`, by loading and storing the whole vector, which
// would undo what other work-items write to the other components. These passes leave only the
// accesses that the source means.
#pragma once

#include <llvm/IR/Module.h>

namespace weft {

// Marks the stores that put part of a shared vector back unchanged.
// Needs: no variable is promoted yet, or a copy through a variable would look like such a store.
void markComponentStores(llvm::Module& module);

// Narrows the marked stores, unless together they assign to every component of their vector.
// Needs: variables promoted, so that private vectors are gone and addresses can be compared.
void narrowComponentStores(llvm::Module& module);

// For checked mode, which tests each access: narrows all that it can, loads and private ones too.
void narrowComponentAccesses(llvm::Function& function);

}  // namespace weft
