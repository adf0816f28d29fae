// Which of a kernel's accesses may meet those of other work-items, as far as the code shows.
#pragma once

#include "compiler/instrument/accesses.h"

namespace weft {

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
  // Whether its memory may be reached both in whole words and in parts of them.
  bool mayMixSizes(const Access& access) const;
  Synchronizing around(const llvm::Instruction& instruction) const {
    return {afterAcquiring_.contains(&instruction), beforeReleasing_.contains(&instruction)};
  }

 private:
  void findContestedReads(llvm::Function& kernel);

  bool writesAnywhere_;
  // Those of local memory that lie between the same barriers as a write to their variable.
  llvm::DenseSet<const llvm::Instruction*> contestedReads_;
  llvm::SmallPtrSet<const llvm::Value*, 8> written_;
  // The objects with accesses that may be of whole words, and with ones that may not be.
  llvm::SmallPtrSet<const llvm::Value*, 8> inWords_;
  llvm::SmallPtrSet<const llvm::Value*, 8> inBytes_;
  llvm::DenseSet<const llvm::Instruction*> afterAcquiring_;
  llvm::DenseSet<const llvm::Instruction*> beforeReleasing_;
};

}  // namespace weft
