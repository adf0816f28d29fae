// How a variant packs its work-items into lanes.
#pragma once

#include <llvm/IR/Function.h>

#include "compiler/variant_key.h"
#include "compiler/vectorize/shape_analysis.h"

namespace weft {

struct Plan {
  // Of the fast code, which runs whole packets. With one lane, the kernel stays scalar.
  Layout layout;
  // Of the code for what is left: partial packets, and those for which a guess was wrong.
  Layout fallbackLayout;
  bool splitsVectors = false;
  bool runsByGroup = false;
  // For a kernel that runs by work-item: the dimensions along a row, across rows, and the other.
  std::array<unsigned, 3> dimensions = {0, 1, 2};
};

// The shapes of the parameters of the kernel, or of a region, in a packet of `layout`.
ShapeOptions shapeOptions(llvm::Function& function, const Plan& plan, Layout layout,
                          const VariantKey& key);

}  // namespace weft
