// The blocks that a program enqueues or asks about. Each becomes a kernel that takes the block's
// literal by value, and then its local pointers. Calls name it by its address until the program is
// linked, and by its number afterwards.
#pragma once

#include <llvm/IR/IRBuilder.h>

#include "support/enqueue_abi.h"

namespace weft {

// The built-ins that these functions call.
inline constexpr llvm::StringLiteral enqueueKernelName = "__weft_enqueue_kernel";
inline constexpr llvm::StringLiteral askAboutBlockName = "__weft_ask_about_block";

// `body` takes a generic pointer to the literal, and then pointers to local memory.
llvm::Function& blockKernel(llvm::Function& body, uint64_t literalBytes, llvm::Align alignment);

// A null operand stands for zero, or for a null pointer.
struct EnqueueOperands {
  llvm::Value* queue;
  llvm::Value* range;  // A private pointer, like `localSizes`. The others are generic.
  llvm::Value* literal;
  llvm::Value* waitCount;
  llvm::Value* waitList;
  llvm::Value* event;
  llvm::Value* localCount;
  llvm::Value* localSizes;
};

llvm::Value* callEnqueueKernel(llvm::IRBuilderBase& builder, llvm::Function& kernel,
                               const EnqueueOperands& operands);
llvm::Value* callAskAboutBlock(llvm::IRBuilderBase& builder, llvm::Function& kernel,
                               BlockQuestion question, llvm::Value* range = nullptr,
                               llvm::Value* count = nullptr);

bool isBlockKernel(const llvm::Function& function);

// Moves a linked program's blocks behind its other kernels, and puts their numbers in the calls.
void numberBlocks(llvm::Module& module);

}  // namespace weft
