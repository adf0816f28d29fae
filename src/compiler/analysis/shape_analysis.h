// Finds the shape of every value in a function, and with them its schedule.
// Needs: what Schedule needs, and LCSSA form.
#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/IR/Instructions.h>

#include <vector>

#include "compiler/analysis/schedule.h"
#include "compiler/analysis/shape.h"

namespace weft {

struct ShapeOptions {
  Layout layout;
  std::vector<Shape> parameters;
  bool hasSmallBuffers = false;
  // Until its first side effect, the code may assume a likely shape and give up if it is wrong.
  bool mayGuess = false;
  // Nothing in private memory outlives a call, so writing there is no side effect.
  bool ownsPrivateMemory = false;
  // Neighbouring work-groups touch neighbouring short runs of many rows.
  bool isTiled = false;
  // The lanes stand for a whole work-group, whose sub-groups may see different things.
  bool spansGroup = false;
  // The lanes may run at different times, so those that read one address may find different values.
  bool runsInParts = false;
};

class ShapeAnalysis {
 public:
  ShapeAnalysis(llvm::Function& function, ShapeOptions options);

  Shape of(const llvm::Value* value) const;
  // Whether its shape is regular only as long as a test at run time passes.
  bool isGuess(const llvm::Instruction& instruction) const {
    return guesses_.contains(&instruction);
  }
  bool hasGuesses() const { return !guesses_.empty(); }
  const Schedule& schedule() const { return schedule_; }
  const ShapeOptions& options() const { return options_; }
  Layout layout() const { return options_.layout; }

 private:
  void findRepeatablePart();
  bool refine(const llvm::Instruction& instruction);
  Shape ofPhi(const llvm::PHINode& phi) const;
  bool mayGuessAt(const llvm::Instruction& instruction) const;

  ShapeOptions options_;
  Schedule schedule_;
  llvm::DenseMap<const llvm::Value*, Shape> shapes_;
  llvm::SmallPtrSet<const llvm::Instruction*, 16> guesses_;
  llvm::SmallPtrSet<const llvm::Instruction*, 32> repeatable_;
};

}  // namespace weft
