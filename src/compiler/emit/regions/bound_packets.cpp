#include "compiler/emit/regions/bound_packets.h"

#include <llvm/ADT/DepthFirstIterator.h>

#include "compiler/ir/group_state.h"

namespace weft {

using namespace llvm;
using namespace llvm::PatternMatch;

namespace {

// The first work-item sets the group's state, so no other has to.
bool isIdle(const BasicBlock& block) {
  return none_of(block, [](const Instruction& instruction) {
    return instruction.mayHaveSideEffects() && !setsGroupState(instruction);
  });
}

class Bounder {
 public:
  explicit Bounder(const Region& region)
      : function_(*region.function), bound_(region.output(boundState)) {}

  // Follows the branches that the whole group takes alike.
  void visit(BasicBlock& block) {
    auto* branch = dyn_cast<BranchInst>(block.getTerminator());
    if (!branch || !isIdle(block) || (!block.isEntryBlock() && !block.getSinglePredecessor()))
      return;
    if (branch->isUnconditional() || isShared(branch->getCondition())) {
      for (BasicBlock* next : branch->successors()) visit(*next);
    } else if (auto* test = dyn_cast<ICmpInst>(branch->getCondition())) {
      bound(*branch, *test);
    }
  }

 private:
  bool isShared(const Value* value, unsigned depth = 0) const {
    if (const auto* parameter = dyn_cast<Argument>(value))
      return parameter->getArgNo() < itemParameter(function_, linearIdParameter)->getArgNo();
    const auto* instruction = dyn_cast<Instruction>(value);
    if (!instruction) return true;
    const bool isPure = isa<BinaryOperator, CastInst, CmpInst, SelectInst>(instruction) ||
                        (isa<PHINode>(instruction) && instruction->getNumOperands() == 1);
    return isPure && depth < 6 &&
           all_of(
               instruction->operands(), [&](const Use& use) { return isShared(use, depth + 1); });
  }

  void bound(BranchInst& branch, const ICmpInst& test) const {
    const auto isId = [&](Value* value) {
      return match(value,
                   m_ZExtOrSExtOrSelf(m_Specific(itemParameter(function_, linearIdParameter))));
    };
    const bool idComesFirst = isId(test.getOperand(0));
    Value* limit = test.getOperand(idComesFirst ? 1 : 0);
    if (!isId(test.getOperand(idComesFirst ? 0 : 1)) || !isShared(limit)) return;
    // The test's result for an id that is beyond the limit.
    const CmpInst::Predicate predicate =
        idComesFirst ? test.getPredicate() : test.getSwappedPredicate();
    const auto outcome = [&](unsigned id) {
      return ICmpInst::compare(APInt(32, id), APInt(32, 1), predicate);
    };
    if (!all_of(depth_first(branch.getSuccessor(outcome(2) ? 0 : 1)),
                [](const BasicBlock* block) { return isIdle(*block); }))
      return;

    // A negative limit bounds nothing.
    IRBuilder<> builder(&branch);
    Value* last = builder.CreateBinaryIntrinsic(
        Intrinsic::umin, limit, ConstantInt::get(limit->getType(), limits::workGroupSize));
    builder.CreateStore(builder.CreateAdd(builder.CreateTrunc(last, builder.getInt32Ty()),
                                          builder.getInt32(outcome(1) != outcome(2))),
                        bound_);
  }

  Function& function_;
  Value* bound_;
};

}  // namespace

void boundPackets(Regions& regions) {
  if (regions.regions.size() == 1) return;
  for (const Region& region : regions.regions)
    Bounder(region).visit(region.function->getEntryBlock());
}

}  // namespace weft
