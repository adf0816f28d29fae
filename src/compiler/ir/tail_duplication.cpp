#include "compiler/ir/tail_duplication.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/Instructions.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace weft {

using namespace llvm;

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

}  // namespace weft
