// Computes the local and global ids of a kernel that runs by groups from its linear local id.
// This comes after simplification, which would blur the divisions that shape analysis reads.
#pragma once

#include <llvm/IR/Function.h>

#include "compiler/variant_key.h"

namespace weft {

void deriveIds(llvm::Function& kernel, const VariantKey& key);

}  // namespace weft
