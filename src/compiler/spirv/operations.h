// The instructions within a block, by family. Each family's function returns null for an
// instruction that is not its own, and else the result, or the last instruction that it added.
#pragma once

#include "compiler/spirv/translation.h"

namespace weft::spirv {

// Of any family. Fails if there is none.
llvm::Value* lowerOperation(const Operation& operation);

llvm::Value* lowerArithmetic(const Operation& operation);
llvm::Value* lowerConversion(const Operation& operation);
llvm::Value* lowerComposite(const Operation& operation);
llvm::Value* lowerMemoryAccess(const Operation& operation);
llvm::Value* lowerSynchronization(const Operation& operation);
llvm::Value* lowerGroupOperation(const Operation& operation);
llvm::Value* lowerImageOperation(const Operation& operation);
llvm::Value* lowerPipeOperation(const Operation& operation);
llvm::Value* lowerEnqueueOperation(const Operation& operation);
llvm::Value* lowerExtendedInstruction(const Operation& operation);

// "work_group" or "sub_group", for an operand that is a scope of execution.
std::string groupNameAt(const Operation& operation, size_t index);

// Such as "_rte".
const char* roundingSuffix(uint32_t mode);

}  // namespace weft::spirv
