#include "compiler/emit/widen/peel_full_trips.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/LoopSimplify.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

#include "compiler/ir/primitives.h"

namespace weft {

using namespace llvm;

namespace {

constexpr unsigned sizeLimit = 400;

// Replaces a branch that may leave a loop by one that goes to `stop` unless all lanes stay.
// Returns the condition on which a lane stays.
Value* stayTogether(BranchInst& branch, unsigned stayingSide, BasicBlock* stop) {
  IRBuilder<> builder(&branch);
  Value* stays = branch.getCondition();
  if (auto* compare = dyn_cast<ICmpInst>(stays); compare && stayingSide == 1) {
    stays = builder.CreateICmp(compare->getInversePredicate(), compare->getOperand(0),
                               compare->getOperand(1));
  } else if (stayingSide == 1) {
    stays = builder.CreateNot(stays);
  }
  builder.CreateCondBr(callAllLanes(builder, stays), branch.getSuccessor(stayingSide), stop);
  branch.eraseFromParent();
  return stays;
}

// before -> copy, while all go on -> rest -> the loop, for the lanes that go on -> exit
// If a lane would leave in the middle of a trip, the loop itself starts that trip again.
void peel(const Loop& loop) {
  BasicBlock* before = loop.getLoopPreheader();
  BasicBlock* header = loop.getHeader();
  BasicBlock* latch = loop.getLoopLatch();
  Function& function = *header->getParent();

  ValueToValueMapTy copies;
  SmallVector<BasicBlock*> blocks;
  for (BasicBlock* block : loop.blocks())
    copies[block] = blocks.emplace_back(CloneBasicBlock(block, copies, ".full", &function));
  remapInstructionsInBlocks(blocks, copies);
  const auto copyOf = [&](Value* value) -> Value* {
    Value* copy = copies.lookup(value);
    return copy ? copy : value;
  };
  before->getTerminator()->setSuccessor(0, blocks[0]);

  SmallVector<BasicBlock*> exiting;
  loop.getExitingBlocks(exiting);
  for (BasicBlock* block : exiting) {
    auto& branch = *cast<BranchInst>(copyOf(block->getTerminator()));
    const unsigned stayingSide = loop.contains(block->getTerminator()->getSuccessor(0)) ? 0 : 1;
    BasicBlock* exit = branch.getSuccessor(1 - stayingSide);
    BasicBlock* rest = BasicBlock::Create(function.getContext(), "rest", &function);
    Value* stays = stayTogether(branch, stayingSide, rest);
    for (PHINode& phi : header->phis())
      phi.addIncoming(copyOf(block == latch ? phi.getIncomingValueForBlock(latch) : &phi), rest);
    if (block != latch) {
      BranchInst::Create(header, rest);
      continue;
    }
    BranchInst::Create(header, exit, stays, rest);
    for (PHINode& phi : exit->phis())
      phi.addIncoming(copyOf(phi.getIncomingValueForBlock(latch)), rest);
  }
  for (PHINode& phi : header->phis()) phi.removeIncomingValue(before);
}

// Whether each exit before the end of a trip tests indices, on which neighbours mostly agree, in
// all lanes and before any side effect.
bool mayRestartTrips(const Loop& loop, const ShapeAnalysis& shapes) {
  const Schedule& schedule = shapes.schedule();
  const auto isRegular = [&](const Value* value) { return shapes.of(value).isRegular(); };
  bool hasSideEffect = false;
  bool hasForked = false;
  for (const BasicBlock* block : schedule.order()) {
    if (!loop.contains(block) || loop.isLoopLatch(block)) continue;
    hasSideEffect |= any_of(*block, [](const Instruction& i) { return i.mayHaveSideEffects(); });
    if (!loop.isLoopExiting(block)) {
      hasForked |= schedule.isDivergent(*block);
      continue;
    }
    const Value* condition = cast<BranchInst>(block->getTerminator())->getCondition();
    const auto* compare = dyn_cast<ICmpInst>(condition);
    if (hasSideEffect || hasForked ||
        !(isRegular(condition) || (compare && all_of(compare->operands(), isRegular))))
      return false;
  }
  return true;
}

}  // namespace

// Masks cost little in a loop that only computes.
bool isWorthPeeling(const Loop& loop, const ShapeAnalysis& shapes) {
  const Schedule& schedule = shapes.schedule();
  if (!loop.isInnermost() || !schedule.isDivergent(loop) ||
      !schedule.hasAllLanes(*loop.getLoopPreheader()))
    return false;
  unsigned size = 0;
  bool hasMaskedAccess = false;
  for (const BasicBlock* block : loop.blocks())
    for (const Instruction& instruction : *block) {
      if (callsPrimitive(instruction, Primitive::anySubGroup)) return false;
      ++size;
      hasMaskedAccess |=
          instruction.mayReadOrWriteMemory() && any_of(instruction.operands(), [&](const Use& use) {
            return use->getType()->isPointerTy() && !shapes.of(use).isUniform();
          });
    }
  return hasMaskedAccess && size <= sizeLimit && mayRestartTrips(loop, shapes);
}

bool peelFullTrips(Function& function, const ShapeAnalysis& shapes) {
  SmallVector<Loop*> loops = shapes.schedule().loops().getLoopsInPreorder();
  erase_if(loops, [&](const Loop* loop) { return !isWorthPeeling(*loop, shapes); });
  if (loops.empty()) return false;

  for (const Loop* loop : loops) peel(*loop);

  DominatorTree dominators(function);
  LoopInfo changed(dominators);
  for (Loop* loop : to_vector(changed)) {
    simplifyLoop(loop, &dominators, &changed, nullptr, nullptr, nullptr, false);
    formLCSSARecursively(*loop, dominators, &changed, nullptr);
  }
  return true;
}

}  // namespace weft
