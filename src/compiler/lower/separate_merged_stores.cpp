#include "compiler/lower/separate_merged_stores.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/IR/CFG.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "compiler/analysis/stored_vectors.h"
#include "compiler/ir/address_space.h"

namespace weft {

using namespace llvm;

namespace {

bool dependsOnPathInto(const BasicBlock* block, const Value* address, unsigned depth = 0) {
  const auto* step = dyn_cast<Instruction>(address);
  if (!step || step->getParent() != block || depth > 4) return false;
  return isa<PHINode>(step) || any_of(step->operands(), [&](const Use& operand) {
           return dependsOnPathInto(block, operand, depth + 1);
         });
}

// Whether it may stand for component stores on several paths, each of which has loaded for itself.
bool mayBeMerged(StoreInst& store) {
  if (!isVectorAccess(store) || store.getPointerAddressSpace() == privateSpace) return false;
  const Value* pointer = store.getPointerOperand();
  const bool hasManyAddresses = dependsOnPathInto(store.getParent(), pointer);
  const auto isEarlierLoad = [&](const Value* piece) {
    const auto* load = dyn_cast<LoadInst>(piece);
    return load && load->getParent() != store.getParent() &&
           (hasManyAddresses || isSameAddress(load->getPointerOperand(), pointer));
  };
  return any_of(piecesOf(store), isEarlierLoad) && !findReplaced(store);
}

// Replaces the start of a block, up to and including `last`, with a copy on each path into it.
void copyIntoPredecessors(Instruction& last) {
  BasicBlock* block = last.getParent();
  for (BasicBlock* before : SmallSetVector<BasicBlock*, 4>(pred_begin(block), pred_end(block)))
    if (!before->getSingleSuccessor()) SplitBlockPredecessors(block, {before}, "");

  for (bool isDone = false; !isDone;) {
    Instruction& first = *block->getFirstNonPHIIt();
    isDone = &first == &last;
    PHINode* result =
        first.use_empty() ? nullptr : PHINode::Create(first.getType(), 2, "", block->begin());
    for (BasicBlock* before : predecessors(block)) {
      Instruction* copy = first.clone();
      copy->insertInto(before, before->getTerminator()->getIterator());
      for (Use& operand : copy->operands()) operand = operand->DoPHITranslation(block, before);
      if (result) result->addIncoming(copy, before);
    }
    if (result) first.replaceAllUsesWith(result);
    first.eraseFromParent();
  }
}

}  // namespace

// Later blocks come first, so that a store can rise through several joins.
void separateMergedStores(Function& function) {
  SmallPtrSet<const BasicBlock*, 16> seen;
  for (BasicBlock* block : to_vector(post_order(&function))) {
    seen.insert(block);
    const auto closesLoop = [&](const BasicBlock* before) { return seen.contains(before); };
    if (block->phis().empty() || any_of(predecessors(block), closesLoop)) continue;
    StoreInst* last = nullptr;
    for (Instruction& instruction : *block) {
      // A barrier or a collective must stay one call.
      if (isa<CallInst>(instruction) && mayWrite(instruction)) break;
      if (auto* store = dyn_cast<StoreInst>(&instruction); store && mayBeMerged(*store))
        last = store;
    }
    if (last) copyIntoPredecessors(*last);
  }
}

}  // namespace weft
