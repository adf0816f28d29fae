// The variables and buffers that some instructions may read or write, as whole objects.
// Needs: variables that have not yet been placed in scratch.
#pragma once

#include <llvm/ADT/SmallPtrSet.h>
#include <llvm/IR/Instruction.h>

namespace weft {

class ObjectSet {
 public:
  static ObjectSet readBy(const llvm::Instruction& instruction);
  static ObjectSet writtenBy(const llvm::Instruction& instruction);

  void add(const ObjectSet& other);
  bool isEmpty() const { return !holdsEverything_ && objects_.empty(); }
  // False only where it is sure.
  bool mayOverlap(const ObjectSet& other) const;

 private:
  static ObjectSet accessedBy(const llvm::Instruction& instruction, bool isWrite);
  void addTargetsOf(const llvm::Value* pointer);

  llvm::SmallPtrSet<const llvm::Value*, 2> objects_;
  bool holdsEverything_ = false;
};

// The address of a load, a store or an atomic update. Null for any other instruction.
const llvm::Value* accessedPointer(const llvm::Instruction& instruction);

// Whether it is a fence that orders accesses for other work-groups too.
bool isDeviceFence(const llvm::Instruction& instruction);

}  // namespace weft
