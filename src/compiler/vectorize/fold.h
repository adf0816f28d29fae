// Reductions and scans over the elements of a vector, for sub-groups and work-groups alike.
// The order of operations is fixed, so floating-point results are the same on every processor.
#pragma once

#include <llvm/IR/IRBuilder.h>

namespace weft {

class Fold {
 public:
  // `name` is "<OpenCL C type>.<operator>", as at the end of a primitive's name.
  Fold(llvm::IRBuilder<>& builder, llvm::StringRef name) : builder_(builder), name_(name) {}

  llvm::Constant* identity(llvm::Type* type) const;
  // A minimum or maximum passes over a NaN in `next`, but not in `total`.
  llvm::Value* apply(llvm::Value* total, llvm::Value* next) const;
  // Puts the identity in place of what is to be passed over. The functions below need this.
  llvm::Value* withoutNans(llvm::Value* values) const;

  // The number of elements is a power of two.
  llvm::Value* reduce(llvm::Value* values) const;
  llvm::Value* scan(llvm::Value* values) const;
  // Moves elements up, and the identity in from below. This makes a scan exclusive.
  llvm::Value* shiftUp(llvm::Value* values, unsigned distance = 1) const;

 private:
  bool isMin() const { return name_.ends_with(".min"); }
  bool chooses() const { return isMin() || name_.ends_with(".max"); }
  llvm::Intrinsic::ID integerChoice() const;
  llvm::Instruction::BinaryOps opcode(const llvm::Type* type) const;

  llvm::IRBuilder<>& builder_;
  llvm::StringRef name_;
};

}  // namespace weft
