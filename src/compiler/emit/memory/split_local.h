// Lays a local array of vectors out as one plane for each component, where a plan that splits
// vectors would otherwise transpose the same elements in each trip of a loop.
// Needs: normalised control flow, and item parameters whose ids are not derived yet.
#pragma once

#include <llvm/IR/Function.h>

namespace weft {

void splitLocalVectors(llvm::Function& kernel);

}  // namespace weft
