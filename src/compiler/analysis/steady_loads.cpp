#include "compiler/analysis/steady_loads.h"

#include <llvm/ADT/IntEqClasses.h>
#include <llvm/IR/CFG.h>

#include "compiler/analysis/object_set.h"
#include "compiler/ir/address_space.h"
#include "compiler/ir/primitives.h"

namespace weft {

using namespace llvm;

namespace {

constexpr StringLiteral steadyMark = "weft.steady";

// Code that the work-items of a group may all be in without a barrier between them.
struct Interval {
  void add(Instruction& instruction) {
    if (auto* load = dyn_cast<LoadInst>(&instruction)) loads.push_back(load);
    written.add(ObjectSet::writtenBy(instruction));
    hearsFromOtherGroups |= ordersGlobalMemory(instruction);
  }

  void add(const Interval& other) {
    loads.append(other.loads);
    written.add(other.written);
    hearsFromOtherGroups |= other.hearsFromOtherGroups;
  }

  bool leavesAlone(const LoadInst& load) const {
    const bool isGroupsOwn =
        is_contained({localSpace, privateSpace}, load.getPointerAddressSpace());
    if (!isGroupsOwn && (hearsFromOtherGroups || !load.isSimple())) return false;
    return !ObjectSet::readBy(load).mayOverlap(written);
  }

  // After an acquire, a work-item may rightly read what another group has written meanwhile.
  static bool ordersGlobalMemory(const Instruction& instruction) {
    if (isa<FenceInst>(instruction)) return isDeviceFence(instruction);
    if (!instruction.isAtomic() ||
        accessedPointer(instruction)->getType()->getPointerAddressSpace() == localSpace)
      return false;
    const auto* update = dyn_cast<AtomicRMWInst>(&instruction);
    return !update || isStrongerThanMonotonic(update->getOrdering());
  }

  SmallVector<LoadInst*, 2> loads;
  ObjectSet written;
  bool hearsFromOtherGroups = false;
};

}  // namespace

void markSteadyLoads(Function& kernel) {
  // Barriers cut each block into pieces, and each edge joins two pieces into one interval.
  std::vector<Interval> pieces;
  DenseMap<const BasicBlock*, std::pair<unsigned, unsigned>> firstAndLast;
  for (BasicBlock& block : kernel) {
    const unsigned first = pieces.size();
    pieces.emplace_back();
    for (Instruction& instruction : block) {
      if (isBarrier(instruction))
        pieces.emplace_back();
      else
        pieces.back().add(instruction);
    }
    firstAndLast[&block] = {first, pieces.size() - 1};
  }
  IntEqClasses classes(pieces.size());
  for (const BasicBlock& block : kernel)
    for (const BasicBlock* next : successors(&block))
      classes.join(firstAndLast[&block].second, firstAndLast[next].first);
  classes.compress();

  std::vector<Interval> intervals(classes.getNumClasses());
  for (auto [index, piece] : enumerate(pieces)) intervals[classes[index]].add(piece);
  for (const Interval& interval : intervals)
    for (LoadInst* load : interval.loads)
      if (interval.leavesAlone(*load)) markSteady(*load);
}

void markSteady(LoadInst& load) {
  load.setMetadata(steadyMark, MDNode::get(load.getContext(), {}));
}

bool isSteady(const LoadInst& load) {
  return load.hasMetadata(LLVMContext::MD_invariant_load) ||
         load.getPointerAddressSpace() == constantSpace || load.hasMetadata(steadyMark);
}

}  // namespace weft
