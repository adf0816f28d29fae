// Recognises kernels that only move vectors and work on them element by element. Their work-items
// can lie side by side as they do in memory; splitting the vectors would only add transpositions.
#pragma once

#include <llvm/IR/Function.h>

#include <optional>

namespace weft {

// The size in bytes of the largest vector of such a kernel.
std::optional<unsigned> elementWiseBytes(const llvm::Function& kernel);

}  // namespace weft
