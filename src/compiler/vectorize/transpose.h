// Between a wide vector value, whose lanes each hold N elements, and one vector for each element.
#pragma once

#include <llvm/IR/IRBuilder.h>

namespace weft {

llvm::SmallVector<llvm::Value*, 4> splitElements(llvm::IRBuilder<>& builder, llvm::Value* wide,
                                                 unsigned count);

llvm::Value* joinElements(llvm::IRBuilder<>& builder, llvm::ArrayRef<llvm::Value*> elements);

}  // namespace weft
