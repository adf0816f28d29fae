// Tests the subscripts of arrays that are members of a struct, or rows of another array.
#pragma once

#include <llvm/IR/IRBuilder.h>

namespace weft {

// Marks those that lead straight to the access at `pointer`, where `isInsideObject` holds. A
// pointer that the program takes to an element may go on to the end of the whole object.
void markInnerBounds(llvm::IRBuilder<>& builder, llvm::Value* pointer, llvm::Value* isInsideObject,
                     llvm::StringRef objectName);

}  // namespace weft
