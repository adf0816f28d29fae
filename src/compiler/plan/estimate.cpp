#include "compiler/plan/estimate.h"

#include <llvm/IR/ProfDataUtils.h>

#include "compiler/emit/widen/combine_accesses.h"
#include "compiler/emit/widen/peel_full_trips.h"
#include "compiler/emit/widen/share_out_sums.h"
#include "compiler/ir/primitives.h"
#include "compiler/plan/core_model.h"
#include "compiler/versions/llvm.h"

namespace weft {

using namespace llvm;
using namespace llvm::PatternMatch;

namespace {

constexpr float unknownTrips = 48;
// A loop around a work-group's reduction mostly goes over the few results that are wanted.
constexpr float tripsAroundFold = 2;
constexpr float misprediction = 15;
constexpr float packetOverhead = 3;

bool hasGroupFold(const BasicBlock* block) {
  return any_of(*block, [](const Instruction& step) {
    return callsPrimitive(step, Primitive::anyGroupFold);
  });
}

float tripsOf(const Loop& loop) {
  const auto* branch = dyn_cast<BranchInst>(loop.getLoopLatch()->getTerminator());
  const APInt* limit = nullptr;
  const bool countsUp =
      branch->isConditional() && match(branch->getCondition(), m_ICmp(m_Value(), m_APInt(limit)));
  if (countsUp && limit->sgt(1)) return limit->getLimitedValue(256);
  return any_of(loop.blocks(), hasGroupFold) ? tripsAroundFold : unknownTrips;
}

// Whether the iterations of a loop can go side by side with no gather and no change of results.
bool suitsLoopVectorizer(const Loop& loop) {
  return loop.getNumBlocks() == 1 && all_of(*loop.getHeader(), [&](Instruction& instruction) {
           if (const auto* phi = dyn_cast<PHINode>(&instruction)) {
             const auto* next =
                 dyn_cast<Instruction>(phi->getIncomingValueForBlock(loop.getHeader()));
             if (!next || !is_contained(next->operands(), phi)) return false;
             return phi->getType()->isFloatingPointTy()
                        ? isa<FPMathOperator>(next) && next->hasAllowReassoc()
                        : next->isAssociative() || isa<GetElementPtrInst>(next);
           }
           if (instruction.getType()->isVectorTy() || instruction.isAtomic()) return false;
           if (const auto* call = dyn_cast<CallInst>(&instruction))
             return isTriviallyVectorizable(call->getIntrinsicID());
           Value* pointer = getLoadStorePointerOperand(&instruction);
           if (!pointer) return true;
           const std::optional<int32_t> step = linearAddress(pointer, true).stepIn(loop);
           return step ==
                      Item(getLoadStoreType(&instruction), instruction.getDataLayout()).bytes() ||
                  (step == 0 && isa<LoadInst>(instruction));
         });
}

class Estimator {
 public:
  using Callees = DenseMap<const Function*, float>;

  Estimator(Function& function, const ShapeOptions& options, const Plan& plan, CpuLevel level,
            Estimate& total, Callees& callees)
      : shapes_(function, options),
        schedule_(shapes_.schedule()),
        plan_(plan),
        level_(level),
        costs_(shapes_, plan, level),
        total_(total),
        callees_(callees) {}

  float run() {
    total_.hasGuesses |= shapes_.hasGuesses();
    frequencies_[schedule_.order()[0]] = 1;
    for (BasicBlock* block : schedule_.order()) {
      passOnFrequency(*block);
      blocks_[schedule_.loops().getLoopFor(block)].push_back(block);
    }
    return ofBody(nullptr);
  }

 private:
  bool isScalar() const { return costs_.isScalar(); }
  bool isFull(const BasicBlock& block) const {
    const Loop* loop = schedule_.loops().getLoopFor(&block);
    return !plan_.isSingleForm &&
           (schedule_.hasAllLanes(block) || (loop && isWorthPeeling(*loop, shapes_)));
  }

  // A frequency counts visits for each iteration of the loop around the block.
  void passOnFrequency(const BasicBlock& block) {
    float& own = frequencies_[&block];
    own = schedule_.loops().isLoopHeader(&block) ? 1 : std::min(own, 1.0F);
    if (const BasicBlock* anchor = schedule_.anchor(block);
        anchor && !schedule_.loops().isLoopHeader(&block) &&
        schedule_.loops().getLoopFor(anchor) == schedule_.loops().getLoopFor(&block))
      own = schedule_.hasLanesOfAnchor(block) ? frequencies_.lookup(anchor)
                                              : std::min(own, frequencies_.lookup(anchor));
    const float frequency = own;
    const Loop* loop = schedule_.loops().getLoopFor(&block);
    SmallVector<uint32_t, 2> weights;
    extractBranchWeights(*block.getTerminator(), weights);
    for (auto [side, to] : enumerate(successors(&block))) {
      float share = weights.size() == 2 ? weights[side] / (1.0F + weights[0] + weights[1])
                                        : 1.0F / succ_size(&block);
      const bool isRare = share < 0.01;
      if (!isRare &&
          ((schedule_.isDivergent(block) && !isScalar()) || (loop && loop->isLoopExiting(&block))))
        share = 1;
      frequencies_[to] += share * frequency;
    }
  }

  float ofBranch(const BranchInst& branch) const {
    if (branch.isUnconditional()) return 0;
    if (!schedule_.isDivergent(*branch.getParent())) return 0.5;
    // The masks of such lanes would be scalars too.
    if (plan_.takesTurns) return 50.0F * plan_.layout.lanes();
    if (!isScalar()) return 1.5F + 0.7F * std::max(costs_.maskRegisters(), 1.0F);
    const Loop* loop = schedule_.loops().getLoopFor(branch.getParent());
    return loop && loop->isLoopExiting(branch.getParent()) ? 0.5F : misprediction / 5;
  }

  float ofCallee(Function& callee) {
    if (const auto known = callees_.find(&callee); known != callees_.end()) return known->second;
    const ShapeOptions options{shapes_.layout(), std::vector(callee.arg_size(), Shape::varying()),
                               shapes_.options().hasSmallBuffers};
    const float cycles = 5 + Estimator(callee, options, plan_, level_, total_, callees_).run();
    return callees_[&callee] = cycles;
  }

  void count(const Instruction& instruction, Cost cost) {
    const BasicBlock* block = instruction.getParent();
    const bool isScattered =
        isa<LoadInst, StoreInst>(instruction) &&
        accessForm(instruction, shapes_, level_, true) == AccessForm::scattered;
    total_.scatters |= isScattered;
    total_.looksUp |=
        isScattered && isa<LoadInst>(instruction) && schedule_.loops().getLoopFor(block);
    // A slow operation is few instructions, but a scattered access is some for each lane.
    if (!isScattered) cost.cycles = std::min(cost.cycles, 2 * costs_.registersOf(instruction) + 4);
    total_.size += std::max(frequencies_[block], 0.25F) * cost.cycles;
  }

  void addSteps(BasicBlock& block, std::vector<TimedStep>& steps) {
    DenseMap<const Instruction*, unsigned> sharers;
    if (!isScalar())
      for (const Neighbours& neighbours : findNeighbours(block, shapes_))
        for (const Neighbours::Member& member : neighbours.members)
          sharers[member.access] = neighbours.members.size();
    const bool isFull = this->isFull(block);
    for (Instruction& instruction : block) {
      Cost cost;
      if (const auto* branch = dyn_cast<BranchInst>(&instruction)) {
        cost.cycles = ofBranch(*branch);
      } else if (callsPrimitive(instruction, Primitive::anyBarrier)) {
        cost.cycles = packetOverhead;
      } else if (Function* callee = widenedCallee(instruction)) {
        steps.push_back({&instruction, frequencies_[&block], {ofCallee(*callee), 0}});
        continue;
      } else if (!instruction.isTerminator() && !instruction.isLifetimeStartOrEnd()) {
        const bool walks = !isScalar() && walksAlongRow(instruction, shapes_);
        cost = costs_.of(instruction, isFull,
                         walks ? mostCombined : lookUpOr(sharers, &instruction, 1));
      }
      count(instruction, cost);
      steps.push_back({&instruction, frequencies_[&block], cost});
    }
  }

  // Those that collect what each lane has as it leaves a divergent loop.
  float resultRegisters(const Loop& loop) const {
    SmallVector<BasicBlock*> exits;
    loop.getUniqueExitBlocks(exits);
    float registers = 0;
    for (const BasicBlock* exit : exits)
      for (const PHINode& phi : exit->phis()) registers += costs_.registersOf(phi);
    return registers;
  }

  // One iteration of a loop, or with none the whole function.
  float ofBody(const Loop* loop) {
    std::vector<TimedStep> steps;
    for (BasicBlock* block : blocks_.lookup(loop)) addSteps(*block, steps);
    const bool isDivergent = loop && schedule_.isDivergent(*loop) && !isScalar();
    const float results = isDivergent ? resultRegisters(*loop) : 0;
    const float standing = isDivergent ? costs_.maskRegisters() + 0.5F * results : 0;
    float busy = busyCycles(steps, isScalar()) + 0.5F * results;
    // A loop that is shared out spills nothing, but each run reads the same memory again.
    const unsigned shares =
        loop && !plan_.takesTurns ? countShares(*loop, shapes_, plan_.layout.lanes(), level_) : 1;
    busy += shares > 1 ? 0.6F * (shares - 1) * busy : spillCycles(steps, standing, costs_);
    float cycles = cyclesInTurn(steps, busy, loop);
    if (loop && plan_.layout.lanes() == 1 && suitsLoopVectorizer(*loop)) {
      total_.vectorizesLoops = true;
      cycles = 4 * busy / registerBytes(level_);
    }
    for (const Loop* inner : loop ? loop->getSubLoops() : schedule_.loops().getTopLevelLoops())
      cycles += frequencies_.lookup(inner->getLoopPreheader()) * ofLoop(*inner);
    return std::min(cycles, 1e12F);
  }

  // A packet stays in a divergent loop as long as its slowest lane. A square tile is most alike.
  float ofLoop(const Loop& loop) {
    const float cycles = tripsOf(loop) * ofBody(&loop);
    if (!schedule_.isDivergent(loop)) return cycles;
    const auto [narrow, wide] = std::minmax(plan_.layout.rows, plan_.layout.columns);
    return cycles * (1 + 0.12F * Log2_32(wide) + 0.05F * Log2_32(narrow)) + misprediction;
  }

  ShapeAnalysis shapes_;
  const Schedule& schedule_;
  const Plan& plan_;
  CpuLevel level_;
  OperationCosts costs_;
  Estimate& total_;
  Callees& callees_;
  DenseMap<const BasicBlock*, float> frequencies_;
  DenseMap<const Loop*, SmallVector<BasicBlock*>> blocks_;
};

}  // namespace

Estimate estimate(Function& kernel, const Plan& plan, const VariantKey& key, CpuLevel level) {
  // Scalar code has no shapes, but those of a packet tell which branches depend on data.
  ShapeOptions options =
      shapeOptions(kernel, plan, plan.layout.lanes() > 1 ? plan.layout : Layout{1, 4}, key);
  options.mayGuess = !plan.isSingleForm;
  options.ownsPrivateMemory = true;
  Estimate total;
  Estimator::Callees callees;
  total.cycles = packetOverhead + Estimator(kernel, options, plan, level, total, callees).run();
  return total;
}

}  // namespace weft
