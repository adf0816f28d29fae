// Two accesses through one pointer lie in one object, so their indices are less than 2^31 apart.
// The difference of the extended indices is then that of the narrow ones, taken as signed. This
// holds from each trip to the next, and between the accesses of one trip, as long as they happen.
#include "compiler/optimize/widen_indices.h"

#include <llvm/Analysis/ScalarEvolutionExpressions.h>

#include "compiler/versions/scev_expander.h"

namespace weft {

using namespace llvm;

namespace {

// Whether memory is touched there, or at a field of it, whenever `block` runs.
bool isAccessedIn(const BasicBlock& block, const Value& address) {
  return any_of(address.users(), [&](const User* user) {
    if (cast<Instruction>(user)->getParent() != &block) return false;
    if (const auto* field = dyn_cast<GetElementPtrInst>(user))
      return field->hasAllConstantIndices() && isAccessedIn(block, *field);
    return getLoadStorePointerOperand(user) == &address;
  });
}

class LoopWidener {
 public:
  LoopWidener(Loop& loop, ScalarEvolution& evolution)
      : loop_(loop), evolution_(evolution), expander_(expanderFor(evolution)) {}

  // The addresses must come in the order in which each trip computes them.
  void widen(GetElementPtrInst& address) {
    if (address.getNumIndices() != 1 || !loop_.isLoopInvariant(address.getPointerOperand()) ||
        address.getSourceElementType()->isEmptyTy() || !isAccessedIn(*address.getParent(), address))
      return;
    auto* extension = dyn_cast<CastInst>(address.getOperand(1));
    if (!isa_and_nonnull<SExtInst, ZExtInst>(extension) ||
        !extension->getSrcTy()->isIntegerTy(32) ||
        isa<SCEVAddRecExpr>(evolution_.getSCEV(extension)))
      return;
    const auto* narrow = dyn_cast<SCEVAddRecExpr>(evolution_.getSCEV(extension->getOperand(0)));
    if (!narrow || narrow->getLoop() != &loop_ || !narrow->isAffine()) return;
    if (const SCEV* wide = widened(address, *extension, *narrow))
      replacements_.emplace_back(&address, wide);
  }

  // Returns whether there was anything to do.
  bool finish() {
    for (const auto& [address, index] : replacements_)
      address->setOperand(1, expander_.expandCodeFor(index, index->getType(), address));
    return !replacements_.empty();
  }

 private:
  struct Anchor {
    const GetElementPtrInst* address;
    const SCEV* narrow;
    const SCEV* wide;
  };

  const SCEV* widened(const GetElementPtrInst& address, const CastInst& extension,
                      const SCEVAddRecExpr& narrow) {
    Type* type = extension.getDestTy();
    // Neighbours keep their constant distance, which the vectorisers must see.
    for (const Anchor& anchor : anchors_) {
      if (anchor.address->getPointerOperand() != address.getPointerOperand() ||
          anchor.address->getSourceElementType() != address.getSourceElementType())
        continue;
      if (const SCEV* distance = evolution_.getMinusSCEV(&narrow, anchor.narrow);
          isa<SCEVConstant>(distance))
        return evolution_.getAddExpr(anchor.wide, evolution_.getSignExtendExpr(distance, type));
    }
    const SCEV* start = narrow.getStart();
    const SCEV* step = narrow.getStepRecurrence(evolution_);
    const Instruction* entry = loop_.getLoopPreheader()->getTerminator();
    if (anchors_.size() == mostAnchors || !expander_.isSafeToExpandAt(start, entry) ||
        !expander_.isSafeToExpandAt(step, entry))
      return nullptr;
    const SCEV* wide = evolution_.getAddRecExpr(
        isa<SExtInst>(extension) ? evolution_.getSignExtendExpr(start, type)
                                 : evolution_.getZeroExtendExpr(start, type),
        evolution_.getSignExtendExpr(step, type), &loop_, SCEV::FlagAnyWrap);
    anchors_.push_back({&address, &narrow, wide});
    return wide;
  }

  // Each address is compared with all of them.
  static constexpr size_t mostAnchors = 64;

  Loop& loop_;
  ScalarEvolution& evolution_;
  SCEVExpander expander_;
  SmallVector<Anchor> anchors_;
  SmallVector<std::pair<GetElementPtrInst*, const SCEV*>> replacements_;
};

}  // namespace

PreservedAnalyses WidenIndices::run(Function& function, FunctionAnalysisManager& analyses) {
  const DominatorTree& dominators = analyses.getResult<DominatorTreeAnalysis>(function);
  ScalarEvolution& evolution = analyses.getResult<ScalarEvolutionAnalysis>(function);
  bool hasChanged = false;
  for (Loop* loop : analyses.getResult<LoopAnalysis>(function).getLoopsInPreorder()) {
    if (!loop->isInnermost() || !loop->isLoopSimplifyForm()) continue;
    SmallVector<BasicBlock*> inEveryTrip;
    for (const DomTreeNode* node = dominators[loop->getLoopLatch()];
         loop->contains(node->getBlock()); node = node->getIDom())
      inEveryTrip.push_back(node->getBlock());
    LoopWidener widener(*loop, evolution);
    for (BasicBlock* block : reverse(inEveryTrip))
      for (Instruction& instruction : *block)
        if (auto* address = dyn_cast<GetElementPtrInst>(&instruction)) widener.widen(*address);
    hasChanged |= widener.finish();
  }
  return hasChanged ? PreservedAnalyses::allInSet<CFGAnalyses>() : PreservedAnalyses::all();
}

}  // namespace weft
