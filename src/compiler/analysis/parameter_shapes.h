// The shapes that a packet starts from.
#pragma once

#include <llvm/IR/Function.h>

#include "compiler/analysis/shape_analysis.h"
#include "compiler/variant_key.h"

namespace weft {

// The shapes of the parameters of the kernel, or of a region, in a packet of `layout`.
ShapeOptions shapeOptions(llvm::Function& function, const Plan& plan, Layout layout,
                          const VariantKey& key);

// The same for any two work-items of one group, whatever the plan.
ShapeOptions shapeOptionsInGroup(llvm::Function& kernel);
// And for any two times between the same barriers.
ShapeOptions shapeOptionsBetweenBarriers(llvm::Function& kernel);

}  // namespace weft
