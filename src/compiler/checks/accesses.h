// The accesses to memory that a kernel makes, and what is known of them before it runs.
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
  llvm::Value* written = nullptr;  // For a plain store.

  bool writes() const { return CheckSite{.action = action}.writes(); }
};

llvm::SmallVector<Access, 2> accessesOf(llvm::Instruction& instruction);

class Sharing {
 public:
  Sharing(llvm::Function& kernel, bool hasDistinctBuffers);

  // Whether it may reach memory that another work-item writes.
  bool mayRace(const Access& access) const;
  // Whether it may come after an atomic that synchronises, as in taking a lock.
  bool mayBeOrdered(const llvm::Instruction& instruction) const {
    return afterSynchronizing_.contains(&instruction);
  }

 private:
  void findSynchronizing(llvm::Function& kernel);

  bool writesAnywhere_;
  llvm::SmallPtrSet<const llvm::Value*, 8> written_;
  llvm::DenseSet<const llvm::Instruction*> afterSynchronizing_;
};

}  // namespace weft
