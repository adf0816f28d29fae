// Turns the body of a scalar built-in into the same code on whole vectors.
#pragma once

#include <llvm/IR/IRBuilder.h>

namespace weft {

// Whether `function` and all that it calls treat each element alike, with no control flow but
// detours: single blocks that only compute, and then rejoin. It may store through its pointer
// parameters.
bool canWidenBody(const llvm::Function& function);

// Emits `function` for vectors of `width` elements, and returns its result if it has one. Each
// argument is such a vector, or points to one. The builder must be at the end of its block.
llvm::Value* widenBody(llvm::IRBuilder<>& builder, const llvm::Function& function,
                       llvm::ArrayRef<llvm::Value*> arguments, unsigned width);

}  // namespace weft
