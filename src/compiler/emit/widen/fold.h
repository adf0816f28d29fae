// Reductions and scans over the elements of a vector, for sub-groups and work-groups alike.
// The order of operations is fixed, so floating-point results are the same on every processor.
#pragma once

#include <llvm/IR/IRBuilder.h>

#include <optional>

#include "compiler/ir/primitives.h"

namespace weft {

class Fold {
 public:
  Fold(llvm::IRBuilder<>& builder, FoldOperator op) : builder_(builder), operator_(op) {}

  // What the specification has an exclusive scan give its first work-item.
  llvm::Constant* identity(llvm::Type* type) const;
  // What leaves every other operand as it is, and so stands for a work-item that takes no part. It
  // is the identity, except in floating point: -0 for a sum, and NaN for a minimum or maximum.
  llvm::Constant* neutral(llvm::Type* type) const;
  // A minimum or maximum is NaN only if both operands are.
  llvm::Value* apply(llvm::Value* total, llvm::Value* next) const;

  // For a floating-point minimum or maximum, a fold of one instruction a step in place of three.
  // Its totals must start as its neutral value, the identity, which nothing but NaNs leaves
  // unchanged.
  std::optional<Fold> ignoringNans(const llvm::Type* type) const;

  // The number of elements is a power of two.
  llvm::Value* reduce(llvm::Value* values) const;
  llvm::Value* scan(llvm::Value* values) const;
  // Moves elements up, and the neutral value in from below.
  llvm::Value* shiftUp(llvm::Value* values, unsigned distance = 1) const;

 private:
  bool isMin() const;
  bool chooses() const;
  llvm::Intrinsic::ID integerChoice() const;
  llvm::Instruction::BinaryOps opcode(const llvm::Type* type) const;

  llvm::IRBuilder<>& builder_;
  FoldOperator operator_;
  bool ignoresNans_ = false;
};

}  // namespace weft
