#include "compiler/analysis/code_summary.h"

#include <llvm/IR/ProfDataUtils.h>

#include "compiler/analysis/address_strides.h"
#include "compiler/ir/address_space.h"
#include "compiler/ir/loop_analyses.h"
#include "compiler/ir/many_loops.h"
#include "compiler/ir/primitives.h"
#include "compiler/versions/llvm.h"

namespace weft {

using namespace llvm;

namespace {

// A larger bound mostly tells only the range of the counter's type.
constexpr unsigned largestBound = 1 << 16;
// The odds that a work-item passes a test whose other side has nothing to do.
constexpr float guardOdds = 0.75;
// The same where the test only keeps a loop from running with no trips.
constexpr float loopGuardOdds = 0.95;
// A long loop under a test in another loop mostly refills or flushes something. On average it makes
// about this many trips for each of the outer loop.
constexpr float refillTrips = 4;
constexpr unsigned shortestRefill = 64;

LoopSummary countTrips(const Loop& loop, ScalarEvolution& evolution) {
  if (const unsigned trips = evolution.getSmallConstantTripCount(&loop))
    return {LoopSummary::Trips::constant, trips};
  const unsigned bound = evolution.getSmallConstantMaxTripCount(&loop);
  if (bound == 0 || bound > largestBound) return {};
  return {LoopSummary::Trips::bounded, bound};
}

class Summarizer {
 public:
  Summarizer(Function& function, CodeSummary& summary)
      : function_(function),
        analyses_(function),
        strides_(function, loops_, analyses_.evolution),
        summary_(summary) {}

  void run() {
    for (const Loop* loop : loops_.getLoopsInPreorder()) {
      LoopSummary& summary = summary_.loops[loop->getHeader()];
      if (hasTooManyLoops_) continue;
      summary = countTrips(*loop, analyses_.evolution);
      summary.isCounted = isCounted(*loop);
    }
    for (BasicBlock* block : ReversePostOrderTraversal<Function*>(&function_)) {
      for (Instruction& instruction : *block) note(instruction);
      if (const std::optional<float> odds = oddsOf(*block)) summary_.odds[block] = *odds;
    }
  }

 private:
  bool isCounted(const Loop& loop) {
    SmallVector<BasicBlock*> exiting;
    loop.getExitingBlocks(exiting);
    return all_of(exiting, [&](const BasicBlock* block) {
      auto* test = dyn_cast<ICmpInst>(block->getTerminator()->getOperand(0));
      return test && strides_.isLinear(*test->getOperand(0)) &&
             strides_.isLinear(*test->getOperand(1));
    });
  }

  AccessSummary irregularAccess(const Instruction& instruction) const {
    constexpr Stride irregular = {Stride::Kind::irregular};
    AccessSummary access;
    access.alongId.fill(irregular);
    access.alongLoop.assign(loops_.getLoopDepth(instruction.getParent()), irregular);
    access.base = summary_.accesses.size();
    return access;
  }

  void noteAccess(Instruction& instruction) {
    const AccessSummary& access = summary_.accesses[&instruction] =
        hasTooManyLoops_ ? irregularAccess(instruction) : strides_.of(instruction);

    // A loop that walks through a private array ends within it.
    const auto* array =
        dyn_cast<AllocaInst>(getUnderlyingObject(getLoadStorePointerOperand(&instruction)));
    if (!array) return;
    const uint64_t bytes = *array->getAllocationSize(instruction.getDataLayout());
    const Loop* loop = loops_.getLoopFor(instruction.getParent());
    for (const Stride stride : access.alongLoop) {
      LoopSummary& walk = summary_.loops[std::exchange(loop, loop->getParentLoop())->getHeader()];
      if (stride.bytes == 0 || walk.kind == LoopSummary::Trips::constant) continue;
      const uint64_t bound = divideCeil(bytes, std::abs(stride.bytes));
      if (bound > (walk.kind == LoopSummary::Trips::bounded ? walk.trips : largestBound)) continue;
      walk.kind = LoopSummary::Trips::bounded;
      walk.trips = bound;
    }
  }

  void note(Instruction& instruction) {
    const DataLayout& layout = instruction.getDataLayout();
    if (instruction.getType()->isVectorTy())
      summary_.widestVectorBytes = std::max<unsigned>(
          summary_.widestVectorBytes, layout.getTypeStoreSize(instruction.getType()));
    if (const auto* variable = dyn_cast<AllocaInst>(&instruction))
      summary_.privateBytes += *variable->getAllocationSize(layout);
    if (isa<LoadInst, StoreInst>(instruction)) noteAccess(instruction);
    if (!callsPrimitive(instruction, Primitive::anyGroupFold)) return;
    for (const Loop* loop = loops_.getLoopFor(instruction.getParent()); loop;
         loop = loop->getParentLoop())
      summary_.loops[loop->getHeader()].hasGroupFold = true;
  }

  std::optional<float> oddsOf(const BasicBlock& block) const {
    const auto* branch = dyn_cast<BranchInst>(block.getTerminator());
    if (!branch || branch->isUnconditional()) return std::nullopt;
    if (SmallVector<uint32_t, 2> weights; extractBranchWeights(*branch, weights))
      return weights[0] / (1.0F + weights[0] + weights[1]);
    const std::optional<float> first = oddsOfEntering(*branch, 0);
    const std::optional<float> second = oddsOfEntering(*branch, 1);
    if (first.has_value() == second.has_value()) return std::nullopt;
    return first ? *first : 1 - second.value_or(0);
  }

  // For a side that has work of its own, where the other goes straight to a join.
  std::optional<float> oddsOfEntering(const BranchInst& branch, unsigned side) const {
    const BasicBlock* entered = branch.getSuccessor(side);
    const BasicBlock* other = branch.getSuccessor(1 - side);
    if (!entered->getSinglePredecessor() || other->getSinglePredecessor()) return std::nullopt;
    const auto inner = summary_.loops.find(entered->getSingleSuccessor());
    if (inner == summary_.loops.end()) return guardOdds;
    const LoopSummary& loop = inner->second;
    if (loop.kind != LoopSummary::Trips::constant) return loopGuardOdds;
    const Loop* outer = loops_.getLoopFor(branch.getParent());
    const auto* test = dyn_cast<ICmpInst>(branch.getCondition());
    const bool refills =
        outer && loop.trips >= shortestRefill && test &&
        any_of(test->operands(), [&](const Value* operand) {
          return isa<PHINode, LoadInst>(operand) && !outer->isLoopInvariant(operand);
        });
    return refills ? refillTrips / loop.trips : guardOdds;
  }

  Function& function_;
  LoopAnalyses analyses_;
  LoopInfo& loops_ = analyses_.loops;
  bool hasTooManyLoops_ = hasTooManyLoops(loops_);
  AddressStrides strides_;
  CodeSummary& summary_;
};

}  // namespace

CodeSummary summarize(Function& kernel) {
  CodeSummary summary;
  SmallSetVector<Function*, 4> reached;
  reached.insert(&kernel);
  for (size_t i = 0; i < reached.size(); ++i) {
    Summarizer(*reached[i], summary).run();
    for (const Instruction& instruction : instructions(*reached[i]))
      if (Function* callee = widenedCallee(instruction)) reached.insert(callee);
  }
  return summary;
}

}  // namespace weft
