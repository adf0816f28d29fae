// Shuffles across lanes. Most go between a wide vector value, whose lanes each hold N elements, and
// one vector for each element.
#pragma once

#include <llvm/IR/IRBuilder.h>

#include "support/cpu_level.h"

namespace weft {

llvm::SmallVector<llvm::Value*, 4> splitElements(llvm::IRBuilder<>& builder, llvm::Value* wide,
                                                 unsigned count, CpuLevel level);

llvm::Value* joinElements(llvm::IRBuilder<>& builder, llvm::ArrayRef<llvm::Value*> elements,
                          CpuLevel level);

// The wide value of items of at most 32 bits, each of which lies at the low end of its lane's word.
llvm::Value* itemsInWords(llvm::IRBuilder<>& builder, llvm::Value* words, llvm::Type* itemType);

// Exchanges each lane `i` with lane `i ^ key`. The key is an i32 below `length`, and that many
// lanes fit in a register.
llvm::Value* swapLanes(llvm::IRBuilder<>& builder, llvm::Value* wide, llvm::Value* key,
                       unsigned length);

}  // namespace weft
