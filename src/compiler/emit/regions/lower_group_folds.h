// Lowers the reductions and scans of a work-group. Each work-item stores its value before a barrier
// and loads its result after it. In between, a function folds the stored values once for the group,
// in whole vectors and in an order that does not depend on the width of a packet.
// Needs: item parameters; no pass that splits vectors is still to run.
// Leaves: barriers whose operand is that function, which becomes a region's `prologue`.
#pragma once

#include <llvm/IR/Module.h>

#include "compiler/ir/scratch_layout.h"
#include "compiler/variant_key.h"

namespace weft {

void lowerGroupFolds(llvm::Module& module, const VariantKey& key, ScratchLayout& scratch);

}  // namespace weft
