#include "compiler/emit/regions/crossing_values.h"

#include <llvm/ADT/SmallBitVector.h>
#include <llvm/IR/IntrinsicInst.h>

namespace weft {

using namespace llvm;

namespace {

// In instructions. It is generous, since most of what is recomputed turns out to be scalar code.
constexpr unsigned costLimit = 48;

bool isCheapAndPure(const Instruction& value) {
  if (isa<LoadInst>(value)) return value.hasMetadata(LLVMContext::MD_invariant_load);
  if (value.getOpcode() == Instruction::FDiv || value.getOpcode() == Instruction::FRem)
    return false;
  return isa<BinaryOperator, UnaryOperator, CastInst, CmpInst, SelectInst, GetElementPtrInst,
             MinMaxIntrinsic, FreezeInst, ShuffleVectorInst, InsertElementInst, ExtractElementInst>(
      value);
}

}  // namespace

CrossingValues::CrossingValues(ArrayRef<BasicBlock*> resumptions, const ShapeAnalysis& groupShapes)
    : groupShapes_(groupShapes) {
  for (const BasicBlock* resumption : resumptions) needed_.try_emplace(resumption);
  if (resumptions.empty()) return;
  for (BasicBlock* block : groupShapes.schedule().order())
    for (Instruction& value : *block) findLiveness(value);
  shareArrays();
}

ArrayRef<Instruction*> CrossingValues::into(const BasicBlock* resumption) const {
  const auto found = needed_.find(resumption);
  return found == needed_.end() ? ArrayRef<Instruction*>() : found->second.getArrayRef();
}

Crossing CrossingValues::of(const Instruction* value) const {
  if (costs_.lookup(value) <= costLimit) return Crossing::recomputed;
  return groupShapes_.of(value).isUniform() ? Crossing::keptOnce : Crossing::keptPerItem;
}

const Instruction* CrossingValues::ownerOf(const Instruction* value) const {
  while (const Instruction* other = sharesWith_.lookup(value)) value = other;
  return value;
}

// A region reads its arrays at its start and writes them at its end, so values get in each other's
// way only where they cross the same barrier.
void CrossingValues::shareArrays() {
  DenseMap<const Instruction*, SmallBitVector> crossed;
  for (const auto& [barrier, values] : enumerate(make_second_range(needed_)))
    for (const Instruction* value : values)
      if (of(value) == Crossing::keptPerItem)
        crossed.try_emplace(value, needed_.size()).first->second.set(barrier);
  for (const BasicBlock* block : groupShapes_.schedule().order())
    for (const PHINode& phi : block->phis())
      for (const Value* incoming : phi.incoming_values()) {
        const auto own = crossed.find(ownerOf(&phi));
        const auto other = crossed.find(ownerOf(dyn_cast<Instruction>(incoming)));
        if (own == crossed.end() || other == crossed.end() || own->second.anyCommon(other->second))
          continue;
        own->second |= other->second;
        sharesWith_[other->first] = own->first;
      }
}

void CrossingValues::findLiveness(Instruction& value) {
  costs_[&value] = recomputationCost(value);
  SmallVector<const BasicBlock*> pending;
  for (const Use& use : value.uses()) {
    const auto* phi = dyn_cast<PHINode>(use.getUser());
    pending.push_back(phi ? phi->getIncomingBlock(use)
                          : cast<Instruction>(use.getUser())->getParent());
  }
  SmallPtrSet<const BasicBlock*, 16> seen = {value.getParent()};
  while (!pending.empty()) {
    const BasicBlock* block = pending.pop_back_val();
    if (!seen.insert(block).second) continue;
    if (const auto found = needed_.find(block); found != needed_.end()) need(value, found->second);
    append_range(pending, predecessors(block));
  }
}

// An operand dominates its user, so its latest value is the one that the user was computed from.
void CrossingValues::need(Instruction& value, SetVector<Instruction*>& needed) {
  if (needed.contains(&value)) return;
  if (of(&value) == Crossing::recomputed)
    for (Value* operand : value.operands())
      if (auto* source = dyn_cast<Instruction>(operand)) need(*source, needed);
  needed.insert(&value);
}

unsigned CrossingValues::recomputationCost(const Instruction& value) {
  constexpr unsigned never = costLimit + 1;
  if (!isCheapAndPure(value)) return never;
  unsigned cost = 1;
  for (const Value* operand : value.operands()) {
    const auto* source = dyn_cast<Instruction>(operand);
    if (!source) continue;
    const bool isUniform = groupShapes_.of(source).isUniform();
    if (of(source) == Crossing::keptPerItem) return never;
    // Uniform work is done once, outside the loop over packets.
    if (!isUniform || groupShapes_.of(&value).isUniform()) cost += costs_.lookup(source);
  }
  return std::min(cost, never);
}

}  // namespace weft
