#include "compiler/analysis/shape_analysis.h"

#include <llvm/IR/IntrinsicInst.h>

#include "compiler/analysis/guesses.h"
#include "compiler/analysis/shape_rules.h"
#include "compiler/ir/address_space.h"
#include "compiler/ir/group_state.h"
#include "compiler/ir/primitives.h"

namespace weft {

using namespace llvm;

// Everything starts as regular as it can be, and only ever gets less so.
ShapeAnalysis::ShapeAnalysis(Function& function, ShapeOptions options)
    : options_(std::move(options)), schedule_(function) {
  for (const Argument& parameter : function.args())
    shapes_[&parameter] = options_.parameters[parameter.getArgNo()];
  if (options_.mayGuess) findRepeatablePart();

  Schedule::BlockSet divergent;
  for (bool changed = true; changed;) {
    changed = false;
    const size_t divergentBefore = divergent.size();
    for (const BasicBlock* block : schedule_.order()) {
      for (const Instruction& instruction : *block)
        if (!instruction.getType()->isVoidTy()) changed |= refine(instruction);
      const auto* branch = dyn_cast<BranchInst>(block->getTerminator());
      if (branch && branch->isConditional() && !of(branch->getCondition()).isUniform())
        changed |= divergent.insert(block).second;
    }
    if (divergent.size() != divergentBefore) schedule_.update(divergent);
  }
}

Shape ShapeAnalysis::of(const Value* value) const {
  return isa<Instruction, Argument>(value) ? shapes_.lookup(value) : Shape::uniform();
}

// Finds the instructions that no side effect can precede in their region.
void ShapeAnalysis::findRepeatablePart() {
  const auto isSideEffect = [&](const Instruction& instruction) {
    // Reports are folded.
    if (callsPrimitive(instruction, Primitive::checkReport)) return false;
    if (const auto* call = dyn_cast<IntrinsicInst>(&instruction);
        call && call->getIntrinsicID() == Intrinsic::prefetch)
      return false;
    const auto* store = dyn_cast<StoreInst>(&instruction);
    if (!store || !is_contained({privateSpace, laneSpace}, store->getPointerAddressSpace()))
      return instruction.mayHaveSideEffects() && !instruction.isLifetimeStartOrEnd();
    return !options_.ownsPrivateMemory && !setsGroupState(*store);
  };
  const auto walk = [&](const BasicBlock& block, bool isAfterEffect) {
    for (const Instruction& instruction : block) {
      isAfterEffect = !isBarrier(instruction) && (isAfterEffect || isSideEffect(instruction));
      if (isAfterEffect) {
        repeatable_.erase(&instruction);
      } else {
        repeatable_.insert(&instruction);
      }
    }
    return isAfterEffect;
  };
  SmallVector<const BasicBlock*> pending;
  for (const BasicBlock* block : schedule_.order())
    if (walk(*block, false)) append_range(pending, successors(block));
  Schedule::BlockSet afterEffect;
  while (!pending.empty())
    if (const BasicBlock* block = pending.pop_back_val();
        afterEffect.insert(block).second && walk(*block, true))
      append_range(pending, successors(block));
}

bool ShapeAnalysis::refine(const Instruction& instruction) {
  if (of(&instruction) == Shape::varying()) return false;  // It can get no less regular.
  const auto* phi = dyn_cast<PHINode>(&instruction);
  Shape shape = phi ? ofPhi(*phi) : provenShape(instruction, *this);
  bool isGuessed = false;
  if (phi && !shape.isRegular() && !schedule_.isJoin(*phi->getParent()) && mayGuessAt(*phi)) {
    const std::optional<Shape> guess = guessedShape(*phi, *this);
    isGuessed = guess.has_value();
    shape = guess.value_or(shape);
  }
  if (!phi && !shape.isUniform())
    if (const std::optional<Shape> guess = guessedShape(instruction, shape, *this)) {
      isGuessed = guess->isRegular() && mayGuessAt(instruction) && isSafeBet(instruction, *this);
      if (isGuessed) {
        shape = *guess;
      } else if (!shape.isRegular() && !isa<CmpInst>(instruction)) {
        shape = {Shape::Kind::likely, guess->stride, shape.rowStep};
      }
    }

  Shape& known = shapes_[&instruction];
  const Shape before = std::exchange(known, meet(known, shape));
  if (isGuessed && known.isRegular()) {
    guesses_.insert(&instruction);
  } else {
    guesses_.erase(&instruction);
  }
  return known != before;
}

Shape ShapeAnalysis::ofPhi(const PHINode& phi) const {
  Shape shape;
  for (const Value* incoming : phi.incoming_values()) shape = meet(shape, of(incoming));
  if (!schedule_.isJoin(*phi.getParent())) return shape;
  return shape.hasStride() && shape.stride != 0 ? Shape::likely(shape.stride) : Shape::varying();
}

bool ShapeAnalysis::mayGuessAt(const Instruction& instruction) const {
  return repeatable_.contains(&instruction) && schedule_.hasAllLanes(*instruction.getParent());
}

}  // namespace weft
