#include "compiler/analysis/lone_waits.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/PatternMatch.h>

#include "compiler/analysis/object_set.h"
#include "compiler/ir/address_space.h"
#include "compiler/ir/item_parameters.h"
#include "compiler/ir/primitives.h"

namespace weft {

using namespace llvm;
using namespace llvm::PatternMatch;

namespace {

// As much of a local id as is known.
using LocalId = std::array<std::optional<uint64_t>, 3>;

// All that may run between the same two barriers as the start of `block`.
SetVector<const Instruction*> regionAround(const BasicBlock& block) {
  SetVector<const Instruction*> region;
  const auto add = [&](const Instruction* instruction) {
    if (!isBarrier(*instruction)) region.insert(instruction);
  };
  region.insert(&block.front());
  // The list grows on the way: back to the barriers before, and from all that on to those after.
  for (size_t done = 0; done != region.size();) {
    const Instruction* reached = region[done++];
    if (const Instruction* previous = reached->getPrevNode()) {
      add(previous);
    } else {
      for (const BasicBlock* from : predecessors(reached->getParent())) add(from->getTerminator());
    }
  }
  for (size_t done = 0; done != region.size();) {
    const Instruction* reached = region[done++];
    if (const Instruction* next = reached->getNextNode()) {
      add(next);
    } else {
      for (const BasicBlock* to : successors(reached)) add(&to->front());
    }
  }
  return region;
}

std::optional<unsigned> spaceOf(const Instruction& instruction) {
  const Value* pointer = accessedPointer(instruction);
  if (!pointer) return std::nullopt;
  return pointer->getType()->getPointerAddressSpace();
}

class LoneWaits {
 public:
  LoneWaits(Function& kernel, const Size3& localSize)
      : kernel_(kernel), dominators_(kernel), localSize_(localSize) {}

  bool isAlone(const BasicBlock& header) const {
    if (header.getParent() != &kernel_) return false;
    const LocalId spinner = idIn(header);
    if (is_contained(spinner, std::nullopt)) return false;
    bool readsLocal = false;
    bool othersWriteLocal = false;
    DenseMap<const BasicBlock*, bool> isOwn;
    for (const Instruction* instruction : regionAround(header)) {
      const std::optional<unsigned> space = spaceOf(*instruction);
      if (!instruction->mayReadOrWriteMemory() || space == privateSpace ||
          isa<FenceInst>(instruction) || instruction->isLifetimeStartOrEnd())
        continue;
      const auto [own, isNew] = isOwn.try_emplace(instruction->getParent());
      if (isNew) own->second = idIn(*instruction->getParent()) == spinner;
      if (space != globalSpace && space != constantSpace)
        readsLocal |= instruction->mayReadFromMemory();
      if (own->second || !instruction->mayWriteToMemory()) continue;
      // Another group might wait for that, before it ends this wait.
      if (space != localSpace) return false;
      othersWriteLocal = true;
    }
    return !(readsLocal && othersWriteLocal);
  }

 private:
  // What the branches that lead to `block` say of the work-items that run it.
  LocalId idIn(const BasicBlock& block) const {
    LocalId id;
    for (unsigned dimension = 0; dimension < 3; ++dimension)
      if (localSize_[dimension] == 1) id[dimension] = 0;
    for (const DomTreeNode* node = dominators_.getNode(&block)->getIDom(); node;
         node = node->getIDom()) {
      const auto* branch = cast<BranchInst>(node->getBlock()->getTerminator());
      for (unsigned side = 0; side < 2 && branch->isConditional(); ++side)
        if (dominators_.dominates(BasicBlockEdge(node->getBlock(), branch->getSuccessor(side)),
                                  &block))
          learn(id, branch->getCondition(), side == 0);
    }
    return id;
  }

  // Adds what follows if `value` is `number`.
  void learn(LocalId& id, Value* value, uint64_t number, unsigned depth = 0) const {
    if (depth > 6) return;
    Value* left = nullptr;
    Value* right = nullptr;
    uint64_t constant = 0;
    if (number == 0 ? match(value, m_CombineOr(m_LogicalOr(m_Value(left), m_Value(right)),
                                               m_Or(m_Value(left), m_Value(right))))
                    : match(value, m_LogicalAnd(m_Value(left), m_Value(right)))) {
      learn(id, left, number, depth + 1);
      learn(id, right, number, depth + 1);
    } else if (auto* compare = dyn_cast<ICmpInst>(value)) {
      if (compare->getPredicate() == (number == 0 ? CmpInst::ICMP_NE : CmpInst::ICMP_EQ) &&
          match(compare->getOperand(1), m_ConstantInt(constant)))
        learn(id, compare->getOperand(0), constant, depth + 1);
    } else if (match(value, m_ZExt(m_Value(left)))) {
      learn(id, left, number, depth + 1);
    }
    uint64_t rest = number;
    for (unsigned dimension = 0; dimension < 3; rest /= localSize_[dimension++]) {
      if (value == itemParameter(kernel_, localIdParameter + dimension)) id[dimension] = number;
      if (value == itemParameter(kernel_, linearIdParameter))
        id[dimension] = rest % localSize_[dimension];
    }
  }

  Function& kernel_;
  DominatorTree dominators_;
  Size3 localSize_;
};

}  // namespace

bool spinsAlone(Function& kernel, const Waits& waits, const VariantKey& key) {
  if (waits.spinLoops.empty() || !key.runsByGroup || !key.localSize) return false;
  const LoneWaits lone(kernel, *key.localSize);
  return all_of(waits.spinLoops, [&](const BackEdge& loop) { return lone.isAlone(*loop.header); });
}

}  // namespace weft
