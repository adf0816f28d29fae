// Finds the values that live across each barrier, and how each gets to the other side.
// Needs: what ShapeAnalysis needs; each barrier is followed by a block of its own.
#pragma once

#include <llvm/ADT/SetVector.h>

#include <vector>

#include "compiler/analysis/shape_analysis.h"

namespace weft {

enum class Crossing {
  recomputed,  // It comes cheaply from parameters and from values that are kept once.
  keptOnce,    // It is the same in the whole group.
  keptPerItem,
};

class CrossingValues {
 public:
  CrossingValues(llvm::ArrayRef<llvm::BasicBlock*> resumptions, const ShapeAnalysis& groupShapes);

  // What a block after a barrier needs from before. A recomputed value follows its operands.
  llvm::ArrayRef<llvm::Instruction*> into(const llvm::BasicBlock* resumption) const;
  Crossing of(const llvm::Instruction* value) const;
  // Of the values that are kept per item, those with the same owner take turns in one array. So a
  // sum that a loop carries round several barriers stays where it is.
  const llvm::Instruction* ownerOf(const llvm::Instruction* value) const;

 private:
  void shareArrays();
  void findLiveness(llvm::Instruction& value);
  void need(llvm::Instruction& value, llvm::SetVector<llvm::Instruction*>& needed);
  unsigned recomputationCost(const llvm::Instruction& value);

  const ShapeAnalysis& groupShapes_;
  llvm::DenseMap<const llvm::BasicBlock*, llvm::SetVector<llvm::Instruction*>> needed_;
  llvm::DenseMap<const llvm::Instruction*, unsigned> costs_;
  llvm::DenseMap<const llvm::Instruction*, const llvm::Instruction*> sharesWith_;
};

}  // namespace weft
