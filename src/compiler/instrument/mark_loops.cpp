#include "compiler/instrument/mark_loops.h"

#include "compiler/instrument/marks.h"

namespace weft {

using namespace llvm;

namespace {

// Counts from one. Leaves the builder after the count, in the loop's header.
Value* countTrips(IRBuilder<>& builder, const Loop& loop) {
  BasicBlock* header = loop.getHeader();
  builder.SetInsertPoint(header, header->begin());
  PHINode* done = builder.CreatePHI(builder.getInt64Ty(), 2);
  builder.SetInsertPoint(header, header->getFirstInsertionPt());
  Value* trips = builder.CreateAdd(done, builder.getInt64(1));
  for (BasicBlock* before : predecessors(header))
    done->addIncoming(loop.contains(before) ? trips : builder.getInt64(0), before);
  return trips;
}

}  // namespace

void markLoops(Function& kernel) {
  const DominatorTree dominators(kernel);
  const LoopInfo loops(dominators);
  IRBuilder<> builder(kernel.getContext());
  for (const Loop* loop : loops.getLoopsInPreorder()) {
    // One trip of an outer loop may be long.
    const uint64_t interval = loop->isInnermost() ? 4096 : 64;
    Value* trips = countTrips(builder, *loop);
    builder.SetCurrentDebugLocation(loop->getStartLoc());
    markCall(builder, loopCall, builder.CreateIsNull(builder.CreateAnd(trips, interval - 1)),
             {trips, builder.getInt64(interval)});
  }
}

void openEndlessLoops(Function& kernel) {
  const DominatorTree dominators(kernel);
  const LoopInfo loops(dominators);
  IRBuilder<> builder(kernel.getContext());
  for (const Loop* loop : loops) {
    if (!loop->hasNoExitBlocks()) continue;
    Value* isOver = builder.CreateIsNull(countTrips(builder, *loop));
    SplitBlockAndInsertIfThen(isOver, builder.GetInsertPoint(), /*Unreachable=*/true);
  }
}

}  // namespace weft
