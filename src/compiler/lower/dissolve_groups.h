// Code that comes from CUDA makes its global ids of group id * local size + local id. Where that is
// all that it wants of its groups, this gives it the global ids instead.
// Needs: item parameters, variables in registers, and a key with a local size and small ids.
#pragma once

#include <llvm/IR/Module.h>

#include "compiler/variant_key.h"

namespace weft {

// Changes nothing unless it returns true.
bool dissolveGroups(llvm::Module& module, const VariantKey& key);

}  // namespace weft
