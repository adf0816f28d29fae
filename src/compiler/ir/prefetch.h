// Asks the processor for a line of data that will soon be read.
#pragma once

#include <llvm/IR/IRBuilder.h>

namespace weft {

inline void prefetch(llvm::IRBuilder<>& builder, llvm::Value* address, unsigned cacheLevel = 1) {
  // For reading, and as data.
  builder.CreateIntrinsic(
      llvm::Intrinsic::prefetch, {address->getType()},
      {address, builder.getInt32(0), builder.getInt32(4 - cacheLevel), builder.getInt32(1)});
}

inline unsigned cacheLevelOf(const llvm::CallInst& prefetch) {
  return 4 - llvm::cast<llvm::ConstantInt>(prefetch.getArgOperand(2))->getZExtValue();
}

}  // namespace weft
