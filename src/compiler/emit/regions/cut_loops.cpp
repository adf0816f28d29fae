#include "compiler/emit/regions/cut_loops.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "compiler/emit/widen/vectorizer.h"
#include "compiler/ir/address_space.h"
#include "compiler/ir/primitives.h"
#include "compiler/optimize/standard_passes.h"

namespace weft {

using namespace llvm;

namespace {

bool isWideAccess(const Instruction& instruction) {
  const auto isGlobal = [](const Use& use) {
    return use->getType()->isPointerTy() && use->getType()->getPointerAddressSpace() == globalSpace;
  };
  const auto isWide = [](const Value* value) { return value->getType()->isVectorTy(); };
  return instruction.mayReadOrWriteMemory() && any_of(instruction.operands(), isGlobal) &&
         (isWide(&instruction) || any_of(instruction.operands(), isWide));
}

}  // namespace

Resumable cutLoops(Function& widened, unsigned trips) {
  // What is dead would be saved too.
  normalize(widened);
  const LoopInfo loops{DominatorTree(widened)};
  SmallVector<std::pair<BasicBlock*, BasicBlock*>> backEdges;
  // A loop over lanes keeps arrays on the stack, which a stop would lose.
  for (const Loop* loop : loops)
    if (loop->getLoopLatch()->getTerminator()->hasMetadata(ownLoopMark) &&
        any_of(loop->blocks(),
               [](const BasicBlock* block) { return any_of(*block, isWideAccess); }))
      backEdges.emplace_back(loop->getLoopLatch(), loop->getHeader());
  for (const auto& [latch, header] : backEdges)
    addYield(*SplitEdge(latch, header)->getTerminator());
  return makeResumable(widened, trips);
}

}  // namespace weft
