#include "compiler/emit/widen/share_out_sums.h"

#include "compiler/optimize/standard_passes.h"

namespace weft {

using namespace llvm;

namespace {

// The instructions that update the sums of one run.
using Share = SmallVector<Instruction*>;

// Whether it updates a sum that nothing else in the loop reads.
bool updatesSum(const Instruction& update) {
  const BasicBlock* body = update.getParent();
  const auto isOwnSum = [&](const Value* value) {
    const auto* phi = dyn_cast<PHINode>(value);
    return phi && phi->getParent() == body && phi->hasOneUse() &&
           phi->getIncomingValueForBlock(body) == &update;
  };
  return any_of(update.operands(), isOwnSum) && all_of(update.users(), [&](const User* user) {
           return isOwnSum(user) || cast<Instruction>(user)->getParent() != body;
         });
}

// Empty unless the loop only reads, and does little but load and sum.
SmallVector<Share> chooseShares(const Loop& loop, const ShapeAnalysis& shapes, unsigned lanes,
                                CpuLevel level) {
  if (loop.getNumBlocks() != 1 || shapes.schedule().isDivergent(loop)) return {};
  BasicBlock& body = *loop.getHeader();
  const unsigned room = registerCount(level) * 2 / 3;
  SmallVector<Share> shares;
  unsigned taken = room;
  unsigned ofSums = 0;
  unsigned ofOtherWork = 0;
  for (Instruction& instruction : body) {
    const auto* call = dyn_cast<CallInst>(&instruction);
    if (instruction.mayHaveSideEffects() || (call && !isa<IntrinsicInst>(call))) return {};
    if (instruction.getType()->isVoidTy() || shapes.of(&instruction).isRegular() ||
        isa<PHINode>(instruction))
      continue;
    const uint64_t bytes = body.getDataLayout().getTypeStoreSize(instruction.getType()) * lanes;
    const unsigned registers = divideCeil(bytes, registerBytes(level));
    if (!updatesSum(instruction)) {
      const auto* load = dyn_cast<LoadInst>(&instruction);
      if (!load || !shapes.of(load->getPointerOperand()).isRegular()) ofOtherWork += registers;
      continue;
    }
    if (taken + registers > room) {
      shares.emplace_back();
      taken = 0;
    }
    shares.back().push_back(&instruction);
    taken += registers;
    ofSums += registers;
  }
  return ofSums >= registerCount(level) && 4 * ofOtherWork <= ofSums ? shares
                                                                     : SmallVector<Share>();
}

// Puts a copy of the loop before it, and takes the share's results from there. What each of the two
// no longer needs is left dead.
void runBefore(BasicBlock& body, BasicBlock*& preheader, const Share& share) {
  ValueToValueMapTy copies;
  BasicBlock* copy = CloneBasicBlock(&body, copies, ".share", body.getParent());
  BasicBlock* between = BasicBlock::Create(body.getContext(), "between", body.getParent());
  copies[&body] = copy;
  for (BasicBlock* next : successors(&body))
    if (next != &body) copies[next] = between;
  remapInstructionsInBlocks({copy}, copies);
  preheader->getTerminator()->replaceSuccessorWith(&body, copy);
  BranchInst::Create(&body, between);
  body.replacePhiUsesWith(std::exchange(preheader, between), between);
  for (Instruction* update : share) update->replaceUsesOutsideBlock(copies[update], &body);
}

}  // namespace

unsigned countShares(const Loop& loop, const ShapeAnalysis& shapes, unsigned lanes,
                     CpuLevel level) {
  return std::max<size_t>(chooseShares(loop, shapes, lanes, level).size(), 1);
}

bool shareOutSums(Function& function, const ShapeAnalysis& shapes, unsigned lanes, CpuLevel level) {
  struct Job {
    BasicBlock* body;
    BasicBlock* preheader;
    SmallVector<Share> shares;
  };
  std::vector<Job> jobs;
  for (const Loop* loop : shapes.schedule().loops().getLoopsInPreorder())
    if (auto shares = chooseShares(*loop, shapes, lanes, level); shares.size() > 1)
      jobs.push_back({loop->getHeader(), loop->getLoopPreheader(), std::move(shares)});
  for (Job& job : jobs)
    for (const Share& share : drop_end(job.shares)) runBefore(*job.body, job.preheader, share);
  if (!jobs.empty()) normalize(function);
  return !jobs.empty();
}

}  // namespace weft
