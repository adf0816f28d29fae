#include "compiler/lower/weigh_searches.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/IR/ProfDataUtils.h>

namespace weft {

using namespace llvm;
using namespace llvm::PatternMatch;

namespace {

bool isSeldom(bool outcome, Value* condition, unsigned depth = 0) {
  if (const auto* test = dyn_cast<ICmpInst>(condition))
    return test->getPredicate() == (outcome ? CmpInst::ICMP_EQ : CmpInst::ICMP_NE) &&
           test->getOperand(0)->getType()->getScalarSizeInBits() >= 32 &&
           !isa<Constant>(test->getOperand(1));
  Value* left = nullptr;
  Value* right = nullptr;
  if (depth > 32 || !match(condition, m_LogicalOp(m_Value(left), m_Value(right)))) return false;
  const bool takesBoth = match(condition, m_LogicalAnd()) == outcome;
  if (isSeldom(outcome, right, depth + 1) == takesBoth) return takesBoth;
  return isSeldom(outcome, left, depth + 1);
}

}  // namespace

void weighSearches(Function& function) {
  const LoopInfo loops{DominatorTree(function)};
  MDBuilder weights(function.getContext());
  for (BasicBlock& block : function) {
    auto* branch = dyn_cast<BranchInst>(block.getTerminator());
    const Loop* loop = loops.getLoopFor(&block);
    if (!loop || loop->isLoopExiting(&block) || !branch || branch->isUnconditional() ||
        hasBranchWeightMD(*branch))
      continue;
    if (isSeldom(true, branch->getCondition())) {
      branch->setMetadata(LLVMContext::MD_prof, weights.createBranchWeights(1, 200));
    } else if (isSeldom(false, branch->getCondition())) {
      branch->setMetadata(LLVMContext::MD_prof, weights.createBranchWeights(200, 1));
    }
  }
}

}  // namespace weft
