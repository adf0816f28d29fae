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
  llvm::Value* written = nullptr;  // For a store or a fill.
  llvm::Value* source = nullptr;   // For the write of a copy.

  bool writes() const { return CheckSite{.action = action}.writes(); }
};

llvm::SmallVector<Access, 2> accessesOf(llvm::Instruction& instruction);

// Whether atomics that synchronise, as in taking and leaving a lock, may lie around an access.
struct Synchronizing {
  bool mayFollowAcquire = false;
  bool mayPrecedeRelease = false;
};

class Sharing {
 public:
  Sharing(llvm::Function& kernel, bool hasDistinctBuffers);

  // Whether it may reach memory that another work-item writes.
  bool mayRace(const Access& access) const;
  Synchronizing around(const llvm::Instruction& instruction) const {
    return {afterAcquiring_.contains(&instruction), beforeReleasing_.contains(&instruction)};
  }

 private:
  bool writesAnywhere_;
  llvm::SmallPtrSet<const llvm::Value*, 8> written_;
  llvm::DenseSet<const llvm::Instruction*> afterAcquiring_;
  llvm::DenseSet<const llvm::Instruction*> beforeReleasing_;
};

}  // namespace weft
