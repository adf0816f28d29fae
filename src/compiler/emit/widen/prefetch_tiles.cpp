#include "compiler/emit/widen/prefetch_tiles.h"

#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/IR/InstIterator.h>

#include "compiler/analysis/linear_address.h"
#include "compiler/ir/address_space.h"
#include "compiler/ir/buffer_attributes.h"
#include "compiler/ir/item_parameters.h"
#include "compiler/ir/loop_analyses.h"
#include "compiler/ir/prefetch.h"
#include "compiler/ir/primitives.h"
#include "compiler/versions/scev_expander.h"
#include "support/limits.h"

namespace weft {

using namespace llvm;

namespace {

// A store with such a step or less fills a piece of one of many rows, and looks so far ahead.
constexpr int64_t longestStoreStep = 2 * limits::cacheLine;
constexpr int64_t storeBytesAhead = 4 * limits::cacheLine;

class TilePrefetcher {
 public:
  TilePrefetcher(Function& kernel, const VariantKey& key)
      : kernel_(kernel),
        key_(key),
        analyses_(kernel),
        evolution_(analyses_.evolution),
        expander_(expanderFor(evolution_)),
        word_(Type::getInt32Ty(kernel.getContext())) {}

  void run() {
    SmallPtrSet<const Loop*, 4> withBarrier;
    SmallVector<Instruction*> accesses;
    for (Instruction& instruction : instructions(kernel_)) {
      if (isBarrier(instruction)) withBarrier.insert(loopOf(instruction));
      if (isa<LoadInst, StoreInst>(instruction) && !instruction.isAtomic() &&
          !instruction.isVolatile() && getLoadStoreAddressSpace(&instruction) == globalSpace)
        accesses.push_back(&instruction);
    }
    withBarrier.erase(nullptr);
    // A load in an inner loop does the work itself, and has no time to spare for a prefetch.
    for (Instruction* access : accesses)
      if (const Loop* loop = loopOf(*access); !loop) {
        fetchForNextGroup(*access);
      } else if (withBarrier.contains(loop)) {
        fetchForNextTrip(*access, *loop);
      } else if (isa<StoreInst>(access) && withBarrier.contains(loop->getParentLoop())) {
        fetchForNextTrip(*access, *loop->getParentLoop());
      }
  }

 private:
  // Gives what a step adds to a part of an address, or null unless that is plain to see.
  using StepOfPart = function_ref<const SCEV*(const SCEV*)>;

  const Loop* loopOf(const Instruction& instruction) const {
    return analyses_.loops.getLoopFor(instruction.getParent());
  }

  void fetchForNextTrip(Instruction& access, const Loop& loop) {
    const SCEV* step = stepOf(access, [&](const SCEV* part) -> const SCEV* {
      if (const auto* inner = dyn_cast<SCEVAddRecExpr>(part);
          inner && inner->getLoop()->getParentLoop() == &loop)
        part = inner->getStart();
      if (evolution_.isLoopInvariant(part, &loop)) return evolution_.getZero(word_);
      const auto* count = dyn_cast<SCEVAddRecExpr>(part);
      return count && count->getLoop() == &loop && count->isAffine() ? count->getOperand(1)
                                                                     : nullptr;
    });
    if (!step) return;
    if (isa<LoadInst>(access)) return fetch(access, *step, 1, placeAfterCopy(access, loop));
    const auto* known = dyn_cast<SCEVConstant>(step);
    if (known && known->getAPInt().ule(longestStoreStep) &&
        !bufferWith(streamedAttribute, getLoadStorePointerOperand(&access)))
      fetch(access, *evolution_.getConstant(word_, storeBytesAhead), 1, access);
  }

  // Where a barrier and then a loop over the tile follow, each packet fetches its share before it
  // runs that loop, which hides the wait. In the copy, all packets would ask at once.
  Instruction& placeAfterCopy(Instruction& load, const Loop& loop) const {
    BasicBlock& block = *load.getParent();
    const Loop* next = analyses_.loops.getLoopFor(block.getSingleSuccessor());
    const bool meetsBarrier = any_of(make_range(load.getIterator(), block.end()), isBarrier);
    return meetsBarrier && next && next->getParentLoop() == &loop ? *block.getTerminator() : load;
  }

  void fetchForNextGroup(Instruction& access) {
    if (!key_.outgrowsCaches || !key_.localSize ||
        bufferWith(streamedAttribute, getLoadStorePointerOperand(&access)))
      return;
    ValueToSCEVMapTy next;
    for (const auto& [parameter, step] : {std::pair(groupIdParameter, size_t{1}),
                                          std::pair(globalIdParameter, (*key_.localSize)[0])}) {
      Argument* id = itemParameter(kernel_, parameter);
      next[id] = evolution_.getAddExpr(evolution_.getSCEV(id),
                                       evolution_.getConstant(id->getType(), step));
    }
    const SCEV* step = stepOf(access, [&](const SCEV* part) {
      return evolution_.getMinusSCEV(SCEVParameterRewriter::rewrite(part, evolution_, next), part);
    });
    // Tiles that lie side by side are fetched as runs.
    if (step && !isa<SCEVConstant>(step)) fetch(access, *step, 2, access);
  }

  // In bytes, as an i32. Null if the address stays, or its step is not known.
  const SCEV* stepOf(Instruction& access, StepOfPart stepOfPart) {
    const LinearAddress address =
        linearAddress(getLoadStorePointerOperand(&access), key_.hasSmallBuffers);
    const SCEV* total = evolution_.getZero(word_);
    const auto add = [&](Value* part, int64_t factor) {
      const SCEV* step = stepOfPart(evolution_.getSCEV(part));
      if (!step || isa<SCEVCouldNotCompute>(step)) return false;
      step = evolution_.getTruncateOrSignExtend(step, word_);
      total = evolution_.getAddExpr(
          total, evolution_.getMulExpr(step, evolution_.getConstant(word_, Lo_32(factor))));
      return true;
    };
    const bool isKnown = add(address.root, 1) && all_of(address.terms, [&](const auto& term) {
                           return add(term.first, term.second);
                         });
    return isKnown && !total->isZero() ? total : nullptr;
  }

  void fetch(Instruction& access, const SCEV& step, unsigned cacheLevel, Instruction& earliest) {
    if (!expander_.isSafeToExpandAt(&step, &access)) return;
    Value* bytes = expander_.expandCodeFor(&step, word_, &access);
    // The loads go first, since they are needed sooner.
    Instruction* place = &earliest;
    while (!place->mayHaveSideEffects() && !place->isTerminator()) place = place->getNextNode();
    IRBuilder<> builder(place);
    prefetch(builder,
             builder.CreatePtrAdd(getLoadStorePointerOperand(&access),
                                  builder.CreateSExt(bytes, builder.getInt64Ty())),
             cacheLevel);
    access.setMetadata(prefetchedMark, MDNode::get(kernel_.getContext(), {}));
  }

  Function& kernel_;
  const VariantKey& key_;
  LoopAnalyses analyses_;
  ScalarEvolution& evolution_;
  SCEVExpander expander_;
  Type* word_;
};

}  // namespace

void prefetchTiles(Function& kernel, const VariantKey& key) { TilePrefetcher(kernel, key).run(); }

}  // namespace weft
