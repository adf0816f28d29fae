// Marks the reads and writes of images that have no defined result.
// Needs: the program's own calls inlined, and images that are not yet lowered.
#pragma once

#include <llvm/IR/Function.h>

#include <span>

namespace weft {

// `imageWords` is as in VariantRequest, or empty.
void markImages(llvm::Function& kernel, std::span<const uint32_t> imageWords);

}  // namespace weft
