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

// before -> copy, while all go on -> rest -> the loop, for the lanes that go on -> exit
void peel(const Loop& loop) {
  BasicBlock* before = loop.getLoopPreheader();
  BasicBlock* header = loop.getHeader();
  BasicBlock* latch = loop.getLoopLatch();
  BasicBlock* exit = loop.getExitBlock();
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

  auto* branch = cast<BranchInst>(copyOf(latch->getTerminator()));
  IRBuilder<> builder(branch);
  Value* goesOn = branch->getCondition();
  if (auto* compare = dyn_cast<ICmpInst>(goesOn); compare && branch->getSuccessor(0) == exit) {
    goesOn = builder.CreateICmp(compare->getInversePredicate(), compare->getOperand(0),
                                compare->getOperand(1));
  } else if (branch->getSuccessor(0) == exit) {
    goesOn = builder.CreateNot(goesOn);
  }
  BasicBlock* rest = BasicBlock::Create(function.getContext(), "rest", &function);
  builder.CreateCondBr(callAllLanes(builder, goesOn), blocks[0], rest);
  branch->eraseFromParent();
  BranchInst::Create(header, exit, goesOn, rest);

  for (PHINode& phi : header->phis()) {
    const int entering = phi.getBasicBlockIndex(before);
    phi.setIncomingValue(entering, copyOf(phi.getIncomingValueForBlock(latch)));
    phi.setIncomingBlock(entering, rest);
  }
  for (PHINode& phi : exit->phis())
    phi.addIncoming(copyOf(phi.getIncomingValueForBlock(latch)), rest);
}

}  // namespace

// Masks cost little in a loop that only computes.
bool isWorthPeeling(const Loop& loop, const ShapeAnalysis& shapes) {
  const Schedule& schedule = shapes.schedule();
  if (!loop.isInnermost() || !schedule.isDivergent(loop) ||
      loop.getExitingBlock() != loop.getLoopLatch() ||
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
  return hasMaskedAccess && size <= sizeLimit;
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
