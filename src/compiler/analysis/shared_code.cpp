#include "compiler/analysis/shared_code.h"

#include <llvm/ADT/DepthFirstIterator.h>

#include "compiler/analysis/parameter_shapes.h"
#include "compiler/ir/primitives.h"
#include "compiler/versions/llvm.h"

namespace weft {

using namespace llvm;

namespace {

constexpr size_t mostCopies = 6;
constexpr size_t excessiveCopies = 24;

}  // namespace

SharedCode findSharedCode(Function& kernel) {
  Schedule::BlockSet withBarrier;
  for (const Instruction& instruction : instructions(kernel))
    if (isBarrier(instruction)) withBarrier.insert(instruction.getParent());
  if (withBarrier.size() < mostCopies) return {};
  df_iterator_default_set<const BasicBlock*> beforeBarrier;
  for (const BasicBlock* block : withBarrier)
    llvm::for_each(inverse_depth_first_ext(block, beforeBarrier), [](const BasicBlock*) {});

  const ShapeAnalysis shapes(kernel, shapeOptionsBetweenBarriers(kernel));
  const Schedule& schedule = shapes.schedule();
  // Whether it runs with all the work-items that have a barrier ahead of them.
  const auto gathersAll = [&](const BasicBlock& block) {
    return none_of(schedule.waitingAt(block),
                   [&](const BasicBlock* other) { return beforeBarrier.contains(other); });
  };

  SharedCode shared;
  bool someHaveReturned = false;
  bool someMaySkipBarriers = false;
  // The regions that reach the end of each block, by the blocks that they start in.
  std::map<const BasicBlock*, SmallPtrSet<const BasicBlock*, 8>> regions;
  for (BasicBlock* block : schedule.order()) {
    auto& own = regions[block];
    for (const BasicBlock* from : predecessors(block))
      if (from != block && own.size() < excessiveCopies) insertAll(own, regions[from]);
    // Those that pass a barrier by must not come to a cut while the others still wait there.
    const bool mayCut =
        !someMaySkipBarriers &&
        (beforeBarrier.contains(block) ? gathersAll(*block)
                                       : !someHaveReturned && schedule.hasAllLanes(*block));
    if (own.size() > mostCopies && mayCut) {
      shared.cuts.push_back(block);
      own = {block};
    }
    shared.isExcessive |= own.size() >= excessiveCopies && beforeBarrier.contains(block);
    if (withBarrier.contains(block)) {
      someHaveReturned |= !schedule.hasAllLanes(*block);
      someMaySkipBarriers |= !gathersAll(*block);
    }
    if (withBarrier.contains(block) || block->isEntryBlock()) own = {block};
  }
  return shared;
}

}  // namespace weft
