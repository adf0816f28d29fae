// The room that a variable at program scope, or a `local` one, takes.
#pragma once

#include <llvm/IR/GlobalVariable.h>
#include <llvm/IR/Module.h>

namespace weft {

inline uint64_t bytesOf(const llvm::GlobalVariable& variable) {
  return variable.getDataLayout().getTypeAllocSize(variable.getValueType());
}

}  // namespace weft
