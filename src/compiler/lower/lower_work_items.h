// Gives every function the item parameters, and answers the work-item functions from them.
// Needs: the built-ins are linked.  Leaves: no work-item function, and no `byval` parameter.
#pragma once

#include <llvm/IR/Module.h>

#include "compiler/variant_key.h"

namespace weft {

// Whether the code can tell one sub-group from another. Ask before lowering.
bool usesSubGroups(const llvm::Module& module);

void lowerWorkItems(llvm::Module& module, const VariantKey& key, unsigned subGroupSize);

}  // namespace weft
