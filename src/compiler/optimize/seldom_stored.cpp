#include "compiler/optimize/seldom_stored.h"

#include <llvm/Transforms/Scalar/LICM.h>

#include "compiler/ir/address_space.h"

namespace weft {

using namespace llvm;

namespace {

// About the registers that a loop can spare.
constexpr size_t mostPlaces = 10;

bool willBeInvariant(const Value* value, const Loop& loop, unsigned depth = 0) {
  if (loop.isLoopInvariant(value)) return true;
  return depth < 6 && isa<GetElementPtrInst, CastInst, BinaryOperator>(value) &&
         all_of(
             cast<User>(value)->operands(),
             [&](const Value* operand) { return willBeInvariant(operand, loop, depth + 1); });
}

// A store to private memory can leave the loop even if it is conditional, so it does not count.
bool storesSometimesToMany(const Loop& loop, const DominatorTree& dominators) {
  const BasicBlock* latch = loop.getLoopLatch();
  SmallPtrSet<const Value*, mostPlaces> places;
  for (const BasicBlock* block : loop.blocks()) {
    if (!latch || dominators.dominates(block, latch)) continue;
    for (const Instruction& instruction : *block)
      if (const auto* store = dyn_cast<StoreInst>(&instruction);
          store && store->getPointerAddressSpace() != privateSpace &&
          willBeInvariant(store->getPointerOperand(), loop))
        places.insert(store->getPointerOperand());
  }
  return places.size() > mostPlaces;
}

}  // namespace

PreservedAnalyses MoveInvariants::run(Loop& loop, LoopAnalysisManager& analyses,
                                      LoopStandardAnalysisResults& results, LPMUpdater& updater) {
  LICMOptions options;
  if (storesSometimesToMany(loop, results.DT)) options.MssaNoAccForPromotionCap = 0;
  return LICMPass(options).run(loop, analyses, results, updater);
}

// A fence at the top of such a loop keeps GVN from following values round it.
PreservedAnalyses NumberValues::run(Function& function, FunctionAnalysisManager& analyses) const {
  const DominatorTree& dominators = analyses.getResult<DominatorTreeAnalysis>(function);
  SmallVector<WeakVH> fences;
  for (const Loop* loop : analyses.getResult<LoopAnalysis>(function).getLoopsInPreorder())
    if (storesSometimesToMany(*loop, dominators))
      fences.push_back(IRBuilder<>(&*loop->getHeader()->getFirstInsertionPt())
                           .CreateFence(AtomicOrdering::Acquire, SyncScope::SingleThread));
  if (fences.empty()) return GVNPass(options).run(function, analyses);
  analyses.invalidate(function, PreservedAnalyses::allInSet<CFGAnalyses>());
  GVNPass(options).run(function, analyses);
  for (Value* fence : fences)
    if (fence) cast<FenceInst>(fence)->eraseFromParent();
  return PreservedAnalyses::none();
}

}  // namespace weft
