// The accesses to memory that a kernel makes.
#pragma once

#include <llvm/IR/Function.h>

#include "support/check_abi.h"

namespace weft {

struct Access {
  llvm::Instruction* instruction;  // A copy makes two accesses.
  CheckSite::Action action;
  llvm::Value* pointer;
  llvm::Value* bytes;
  llvm::Align alignment;
  llvm::Value* written = nullptr;  // For a store or a fill.
  llvm::Value* source = nullptr;   // For the write of a copy.

  bool writes() const { return CheckSite{.action = action}.writes(); }
  bool reads() const { return !writes() || action == CheckSite::Action::atomicUpdate; }
};

llvm::SmallVector<Access, 2> accessesOf(llvm::Instruction& instruction);

}  // namespace weft
