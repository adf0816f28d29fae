// What a group keeps once from one region to the next. A region gets its addresses as parameters.
#pragma once

#include <llvm/IR/Instructions.h>

#include "compiler/ir/address_space.h"

namespace weft {

// Every work-item stores the same there, so one such store stands for all, and may be repeated.
inline bool setsGroupState(const llvm::Instruction& instruction) {
  const auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction);
  return store && llvm::isa<llvm::Argument>(store->getPointerOperand()) &&
         store->getPointerAddressSpace() == privateSpace;
}

}  // namespace weft
