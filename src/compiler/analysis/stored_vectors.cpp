#include "compiler/analysis/stored_vectors.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/CFG.h>

#include "compiler/ir/annotations.h"
#include "compiler/ir/builtin_table.h"
#include "compiler/optimize/address_space_aliasing.h"
#include "compiler/versions/llvm.h"

namespace weft {

using namespace llvm;

namespace {

// How many instructions, or values, one search may visit.
constexpr unsigned searchLimit = 1024;

bool areInDifferentObjects(const Value* a, const Value* b) {
  const auto* first = dyn_cast<Argument>(getUnderlyingObject(a));
  const auto* second = dyn_cast<Argument>(getUnderlyingObject(b));
  return areApart(a, b) || (first && second && first != second &&
                            (attributesOf(*first).hasAttribute(restrictAttribute) ||
                             attributesOf(*second).hasAttribute(restrictAttribute)));
}

// The values that the last steps of an address start from: the indices, and the first pointer.
SmallPtrSet<const Value*, 4> inputsOf(const Value* address) {
  SmallPtrSet<const Value*, 4> inputs;
  while (const auto* step = dyn_cast<GetElementPtrInst>(address)) {
    inputs.insert(step->idx_begin(), step->idx_end());
    address = step->getPointerOperand();
  }
  inputs.insert(address);
  return inputs;
}

}  // namespace

bool isVectorAccess(const Instruction& instruction) {
  if (!isa<LoadInst, StoreInst>(instruction) || instruction.isAtomic()) return false;
  const Type* type =
      isa<LoadInst>(instruction) ? instruction.getType() : instruction.getOperand(0)->getType();
  return type->isVectorTy() && type->getScalarSizeInBits() >= 8;
}

bool mayWrite(const Instruction& instruction) {
  if (!instruction.mayWriteToMemory() || instruction.isLifetimeStartOrEnd()) return false;
  const auto* call = dyn_cast<CallInst>(&instruction);
  const Function* callee = call ? call->getCalledFunction() : nullptr;
  return !callee || !callee->isDeclaration() || call->getType()->isVoidTy() ||
         builtinOf(*callee).has(Builtin::collective) ||
         any_of(call->args(), [](const Use& use) { return use->getType()->isPointerTy(); });
}

bool isSameAddress(const Value* a, const Value* b) {
  const auto* first = dyn_cast<GetElementPtrInst>(a);
  const auto* second = dyn_cast<GetElementPtrInst>(b);
  return a == b || (first && second && first->isSameOperationAs(second) &&
                    equal(first->indices(), second->indices()) &&
                    isSameAddress(first->getPointerOperand(), second->getPointerOperand()));
}

bool isInMemory(const Value* vector, const Value* pointer, const Instruction& next) {
  const SmallPtrSet<const Value*, 4> inputs = inputsOf(pointer);
  using Place = std::pair<const Value*, const Instruction*>;
  SmallSetVector<Place, 4> places;
  places.insert({vector, &next});
  unsigned steps = 0;
  // The list grows on the way.
  for (size_t done = 0; done != places.size();) {
    const auto [value, start] = places[done++];
    const Instruction* earlier = start->getPrevNode();
    for (; earlier && !isa<PHINode>(earlier); earlier = earlier->getPrevNode()) {
      const Value* accessed = getLoadStorePointerOperand(earlier);
      if (accessed && isSameAddress(accessed, pointer) &&
          value == (isa<LoadInst>(earlier) ? earlier : earlier->getOperand(0)))
        break;
      const bool isElsewhere = accessed && !earlier->isAtomic() &&
                               (isa<LoadInst>(earlier) || areInDifferentObjects(accessed, pointer));
      if (earlier == value || inputs.contains(earlier) || ++steps > searchLimit ||
          (mayWrite(*earlier) && !isElsewhere))
        return false;
    }
    if (earlier && !isa<PHINode>(earlier)) continue;
    const BasicBlock* block = start->getParent();
    const auto isInput = [&](const PHINode& phi) { return inputs.contains(&phi); };
    if (pred_empty(block) || any_of(block->phis(), isInput)) return false;
    for (const BasicBlock* before : predecessors(block))
      places.insert({value->DoPHITranslation(block, before), before->getTerminator()});
  }
  return true;
}

SmallVector<Value*, 8> piecesOf(StoreInst& store) {
  SmallSetVector<Value*, 8> pieces;
  pieces.insert(store.getValueOperand());
  for (size_t done = 0; done != pieces.size() && done < searchLimit;) {
    Value* piece = pieces[done++];
    if (!isa<InsertElementInst, ShuffleVectorInst, SelectInst, PHINode>(piece)) continue;
    for (Value* operand : cast<User>(piece)->operand_values())
      if (operand->getType()->isVectorTy()) pieces.insert(operand);
  }
  return {pieces.begin() + 1, pieces.end()};
}

Value* findReplaced(StoreInst& store) {
  for (Value* piece : piecesOf(store))
    if (piece->getType() == store.getValueOperand()->getType() && !isa<Constant>(piece) &&
        isInMemory(piece, store.getPointerOperand(), store))
      return piece;
  return nullptr;
}

}  // namespace weft
