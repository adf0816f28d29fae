#include "compiler/optimize/hot_loops.h"

#include <llvm/IR/ProfDataUtils.h>

namespace weft {

using namespace llvm;

namespace {

bool isUnlikely(const BasicBlock& from, const BasicBlock& to) {
  uint64_t first = 0;
  uint64_t second = 0;
  if (!extractBranchWeights(*from.getTerminator(), first, second)) return false;
  return from.getTerminator()->getSuccessor(0) == &to ? 8 * first <= second : 8 * second <= first;
}

bool isCold(const Loop& loop, const DominatorTree& dominators) {
  for (const DomTreeNode* node = dominators[loop.getHeader()]; node->getIDom();
       node = node->getIDom()) {
    const BasicBlock& block = *node->getBlock();
    if (all_of(predecessors(&block), [&](const BasicBlock* from) {
          return dominators.dominates(&block, from) || isUnlikely(*from, block);
        }))
      return true;
  }
  return false;
}

}  // namespace

bool isHot(const Loop& loop, const DominatorTree& dominators) {
  return !isCold(loop, dominators) &&
         all_of(loop, [&](const Loop* inner) { return isCold(*inner, dominators); });
}

size_t instructionsIn(const Loop& loop) {
  size_t count = 0;
  for (const BasicBlock* block : loop.blocks()) count += block->size();
  return count;
}

}  // namespace weft
