// Turns the __weft_sub_group_* primitives into operations on the vectors of a packet.
// kernels-runtime/collective/primitives.h declares them and says what each means.
#pragma once

#include <llvm/IR/IRBuilder.h>

#include "support/cpu_level.h"

namespace weft {

// Emits the primitive for a whole sub-group, without a branch. Each operand is a vector of the
// lanes' values, and may hold anything where `mask`, which is never all false, is off.
// Returns a scalar if hasUniformResult, null if there is no result, and otherwise a vector.
llvm::Value* emitSubGroupOperation(llvm::IRBuilder<>& builder, const llvm::CallInst& call,
                                   llvm::ArrayRef<llvm::Value*> operands, llvm::Value* mask,
                                   CpuLevel level);

}  // namespace weft
