#include "compiler/emit/widen/prefetch_tiles.h"

#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/IR/InstIterator.h>

#include "compiler/analysis/linear_address.h"
#include "compiler/ir/address_space.h"
#include "compiler/ir/loop_analyses.h"
#include "compiler/ir/prefetch.h"
#include "compiler/ir/primitives.h"
#include "compiler/versions/scev_expander.h"

namespace weft {

using namespace llvm;

namespace {

// The loads from buffers in loops with a barrier. One in an inner loop does the work itself, and
// has no time to spare for a prefetch.
SmallVector<LoadInst*> loadsOfTiles(Function& kernel, const LoopInfo& loops) {
  SmallPtrSet<const Loop*, 4> withBarrier;
  for (const Instruction& instruction : instructions(kernel))
    if (callsPrimitive(instruction, Primitive::anyBarrier))
      withBarrier.insert(loops.getLoopFor(instruction.getParent()));
  withBarrier.erase(nullptr);
  SmallVector<LoadInst*> loads;
  for (Instruction& instruction : instructions(kernel))
    if (auto* load = dyn_cast<LoadInst>(&instruction);
        load && load->isSimple() && load->getPointerAddressSpace() == globalSpace &&
        withBarrier.contains(loops.getLoopFor(load->getParent())))
      loads.push_back(load);
  return loads;
}

// The bytes, as an i32, that a trip adds to the address. Null unless that is plain to see.
const SCEV* stepOf(const LinearAddress& address, const Loop& loop, ScalarEvolution& evolution) {
  Type* word = Type::getInt32Ty(address.root->getContext());
  const SCEV* total = evolution.getZero(word);
  const auto add = [&](Value* part, int64_t factor) {
    const SCEV* value = evolution.getSCEV(part);
    if (evolution.isLoopInvariant(value, &loop)) return true;
    const auto* count = dyn_cast<SCEVAddRecExpr>(value);
    if (!count || count->getLoop() != &loop || !count->isAffine()) return false;
    const SCEV* step = evolution.getTruncateOrSignExtend(count->getOperand(1), word);
    total = evolution.getAddExpr(
        total, evolution.getMulExpr(step, evolution.getConstant(word, Lo_32(factor))));
    return true;
  };
  const bool isKnown = add(address.root, 1) && all_of(address.terms, [&](const auto& term) {
                         return add(term.first, term.second);
                       });
  return isKnown && !total->isZero() ? total : nullptr;
}

}  // namespace

void prefetchTiles(Function& kernel, bool hasSmallBuffers) {
  LoopAnalyses analyses(kernel);
  SCEVExpander expander = expanderFor(analyses.evolution);
  for (LoadInst* load : loadsOfTiles(kernel, analyses.loops)) {
    Value* pointer = load->getPointerOperand();
    const SCEV* step = stepOf(linearAddress(pointer, hasSmallBuffers),
                              *analyses.loops.getLoopFor(load->getParent()), analyses.evolution);
    if (!step || !expander.isSafeToExpandAt(step, load)) continue;
    Value* bytes = expander.expandCodeFor(step, step->getType(), load);
    // A prefetch counts as a side effect, after which nothing can be guessed.
    Instruction* place = load;
    while (!place->mayHaveSideEffects() && !place->isTerminator()) place = place->getNextNode();
    IRBuilder<> builder(place);
    prefetch(builder,
             builder.CreatePtrAdd(pointer, builder.CreateSExt(bytes, builder.getInt64Ty())));
    load->setMetadata(prefetchedMark, MDNode::get(kernel.getContext(), {}));
  }
}

}  // namespace weft
