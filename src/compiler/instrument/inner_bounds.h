// Finds the subscripts of member arrays and rows, which can leave those but stay in the variable.
#pragma once

#include <llvm/IR/IRBuilder.h>

namespace weft {

// Both have 64 bits.
struct Subscript {
  llvm::Value* index;
  llvm::Value* length;
};

// Those that lead straight to the access at `pointer`, and may be out of range. A pointer that the
// program takes to an element may go on to the end of the whole object.
llvm::SmallVector<Subscript, 2> innerSubscriptsOf(llvm::IRBuilder<>& builder, llvm::Value* pointer);

}  // namespace weft
