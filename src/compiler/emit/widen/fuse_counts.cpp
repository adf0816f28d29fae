#include "compiler/emit/widen/fuse_counts.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>

#include "compiler/analysis/access_form.h"
#include "compiler/ir/address_space.h"

namespace weft {

using namespace llvm;
using namespace llvm::PatternMatch;

namespace {

// The load whose value `store` puts back with something added, or null.
LoadInst* findOldCount(StoreInst& store) {
  Value* old = nullptr;
  const auto loadsPlace = m_OneUse(m_Load(m_Specific(store.getPointerOperand())));
  const Type* type = store.getValueOperand()->getType();
  if (!store.isSimple() || store.getPointerAddressSpace() != localSpace || !type->isIntegerTy() ||
      !is_contained({8, 16, 32, 64}, type->getIntegerBitWidth()) ||
      !match(store.getValueOperand(),
             m_OneUse(m_c_Add(m_CombineAnd(loadsPlace, m_Value(old)), m_Value()))))
    return nullptr;
  auto* load = cast<LoadInst>(old);
  const bool staysFresh = load->isSimple() && load->getParent() == store.getParent() &&
                          none_of(make_range(load->getIterator(), store.getIterator()),
                                  [](const Instruction& step) { return step.mayWriteToMemory(); });
  return staysFresh ? load : nullptr;
}

}  // namespace

bool fuseCounts(Function& function, const ShapeAnalysis& shapes, CpuLevel level) {
  SmallVector<std::pair<LoadInst*, StoreInst*>> counts;
  for (Instruction& instruction : instructions(function)) {
    auto* store = dyn_cast<StoreInst>(&instruction);
    LoadInst* load = store ? findOldCount(*store) : nullptr;
    if (load && shapes.schedule().hasAllLanes(*store->getParent()) &&
        !shapes.of(store->getPointerOperand()).isRegular() &&
        accessForm(*load, shapes, level, true) == AccessForm::scattered)
      counts.emplace_back(load, store);
  }
  for (const auto& [load, store] : counts) {
    auto* sum = cast<Instruction>(store->getValueOperand());
    IRBuilder<>(store).CreateAtomicRMW(AtomicRMWInst::Add, store->getPointerOperand(),
                                       sum->getOperand(sum->getOperand(0) == load ? 1 : 0),
                                       store->getAlign(), AtomicOrdering::Monotonic);
    store->eraseFromParent();
    sum->eraseFromParent();
    load->eraseFromParent();
  }
  return !counts.empty();
}

}  // namespace weft
