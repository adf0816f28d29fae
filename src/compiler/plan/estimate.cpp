#include "compiler/plan/estimate.h"

#include <llvm/IR/PatternMatch.h>

#include "compiler/analysis/alike_statements.h"
#include "compiler/analysis/vector_loops.h"
#include "compiler/emit/widen/combine_accesses.h"
#include "compiler/emit/widen/peel_full_trips.h"
#include "compiler/emit/widen/share_out_sums.h"
#include "compiler/ir/address_space.h"
#include "compiler/ir/primitives.h"
#include "compiler/optimize/pair_rows.h"
#include "compiler/plan/cache_model.h"
#include "compiler/versions/llvm.h"

namespace weft {

using namespace llvm;

namespace {

constexpr float unknownTrips = 48;
// A loop around a work-group's reduction mostly goes over the few results that are wanted.
constexpr float tripsAroundFold = 2;
// Beyond this many trips, the code around a loop no longer counts.
constexpr float mostTrips = 512;
// The share of its bound that a loop makes.
constexpr float shareOfBound = 0.6;
constexpr float packetStartCycles = 3;
constexpr float callCycles = 5;
// Neighbours mostly agree. This is the share of them that goes another way at a divergent branch,
// for each doubling of the packet.
constexpr float disagreement = 0.35;
// The share of the visits to a divergent branch's rarer side that scalar code mispredicts.
constexpr float mispredictedShare = 0.4;
// The share of trips that a divergent loop gains for each doubling of the packet's longer and
// shorter side: it runs as long as its slowest lane, and a square tile is most alike.
constexpr float idleAlongLongSide = 0.12;
constexpr float idleAlongShortSide = 0.05;
// How much of that is left in a counted loop.
constexpr float idleWhenCounted = 0.2;
// With lower odds, a packet takes a side about as seldom as a work-item does.
constexpr float rareOdds = 0.015;
// In instructions.
constexpr size_t shortLoopSize = 24;

float tripsOf(const LoopSummary& loop) {
  switch (loop.kind) {
    case LoopSummary::Trips::constant: return std::min<float>(loop.trips, mostTrips);
    case LoopSummary::Trips::bounded: return std::clamp(shareOfBound * loop.trips, 1.0F, mostTrips);
    default: return loop.hasGroupFold ? tripsAroundFold : unknownTrips;
  }
}

bool checksBound(const Instruction& instruction) {
  using namespace PatternMatch;
  return isa<ICmpInst>(instruction) && all_of(instruction.operands(), [](Value* operand) {
           match(operand, m_ZExtOrSExt(m_Value(operand)));
           match(operand, m_Trunc(m_Value(operand)));
           return isa<Argument>(operand) || (isa<Constant>(operand) && !match(operand, m_Zero()));
         });
}

// What the estimates of a kernel and of the functions that it calls have in common.
struct Context {
  const CodeSummary& summary;
  const Plan& plan;
  const Machine& machine;
  PacketAxes axes;
  Estimate total{};
  DenseMap<const Function*, Terms> callees{};
};

class Estimator {
 public:
  Estimator(Function& function, const ShapeOptions& options, Context& context)
      : shapes_(function, options),
        schedule_(shapes_.schedule()),
        context_(context),
        summary_(context.summary),
        plan_(context.plan),
        machine_(context.machine),
        costs_(shapes_, plan_, machine_),
        total_(context.total) {}

  Terms run() {
    total_.hasGuesses |= shapes_.hasGuesses();
    visits_[schedule_.order()[0]] = {1, 1};
    for (BasicBlock* block : schedule_.order()) {
      passOnVisits(*block);
      blocks_[schedule_.loops().getLoopFor(block)].push_back(block);
    }
    return ofBody(nullptr);
  }

 private:
  // How often a block runs, for each iteration of the loop around it.
  struct Visits {
    float ofItem = 0;
    float ofPacket = 0;
  };

  bool isScalar() const { return costs_.isScalar(); }
  bool isFull(const BasicBlock& block) const {
    const Loop* loop = schedule_.loops().getLoopFor(&block);
    return !plan_.isSingleForm &&
           (schedule_.hasAllLanes(block) || (loop && isWorthPeeling(*loop, shapes_)));
  }

  float frequencyOf(const BasicBlock& block) const {
    const Visits visits = visits_.lookup(&block);
    return isScalar() ? visits.ofItem : visits.ofPacket;
  }

  void passOnVisits(const BasicBlock& block) {
    const LoopInfo& loops = schedule_.loops();
    const Loop* loop = loops.getLoopFor(&block);
    Visits own = visits_.lookup(&block);
    Visits most = {1, 1};
    if (loops.isLoopHeader(&block)) {
      own = most;
    } else if (const BasicBlock* anchor = schedule_.anchor(block);
               anchor && loops.getLoopFor(anchor) == loop) {
      most = visits_.lookup(anchor);
      if (schedule_.hasLanesOfAnchor(block)) own = most;
    }
    own.ofItem = std::min(own.ofItem, most.ofItem);
    const float ways = 1 + disagreement * Log2_32(plan_.layout.lanes());
    own.ofPacket = std::min({own.ofPacket, most.ofPacket, ways * own.ofItem});
    visits_[&block] = own;

    const float firstOdds =
        lookUpOr(summary_.odds, &block, 1.0F / std::max<size_t>(succ_size(&block), 1));
    for (auto [side, to] : enumerate(successors(&block))) {
      float odds = side == 0 ? firstOdds : 1 - firstOdds;
      const bool isRare = odds < rareOdds;
      if (!isRare && loop && loop->isLoopExiting(&block)) odds = 1;
      Visits& next = visits_[to];
      next.ofItem += odds * own.ofItem;
      next.ofPacket += (schedule_.isDivergent(block) && !isRare ? 1 : odds) * own.ofPacket;
    }
  }

  Cost ofBranch(const BranchInst& branch) const {
    if (branch.isUnconditional()) return {};
    const Cost predicted = {machine_.costs.branch, 0,
                            isScalar() ? Term::scalarWork : Term::uniformWork};
    if (!schedule_.isDivergent(*branch.getParent())) return predicted;
    // The masks of such lanes would be scalars too.
    if (plan_.interleavesLanes) return {50.0F * plan_.layout.lanes(), 0, Term::turns};
    if (!isScalar()) return {1.5F + 0.7F * std::max(costs_.maskRegisters(), 1.0F), 0, Term::masks};
    const Loop* loop = schedule_.loops().getLoopFor(branch.getParent());
    if (loop && loop->isLoopExiting(branch.getParent())) return predicted;
    const float odds = lookUpOr(summary_.odds, branch.getParent(), 0.5F);
    const float share = mispredictedShare * std::min(odds, 1 - odds);
    return {predicted.cycles + share * machine_.costs.misprediction, 0, Term::mispredictions};
  }

  Terms ofCallee(Function& callee) {
    if (const auto known = context_.callees.find(&callee); known != context_.callees.end())
      return known->second;
    const ShapeOptions options{shapes_.layout(), std::vector(callee.arg_size(), Shape::varying()),
                               shapes_.options().hasSmallBuffers};
    Terms cycles = Estimator(callee, options, context_).run();
    cycles[Term::packetStarts] += callCycles;
    return context_.callees[&callee] = cycles;
  }

  bool stridesOverGrid(const Instruction& instruction) const {
    const auto* load = dyn_cast<LoadInst>(&instruction);
    const Loop* loop = schedule_.loops().getLoopFor(instruction.getParent());
    if (!load || load->getPointerAddressSpace() != globalSpace || !loop ||
        !schedule_.isDivergent(*loop))
      return false;
    const AccessSummary* access = summary_.accessOf(*load);
    return access && !access->alongLoop.empty() && access->alongLoop[0].kind == Stride::Kind::pitch;
  }

  void count(const Instruction& instruction, Cost cost) {
    const BasicBlock* block = instruction.getParent();
    const bool isScattered =
        isa<LoadInst, StoreInst>(instruction) &&
        accessForm(instruction, shapes_, machine_.level, true) >= AccessForm::table;
    total_.scatters |= isScattered;
    total_.guessesBorders |= shapes_.isGuess(instruction) && !checksBound(instruction);
    total_.looksUp |=
        isScattered && isa<LoadInst>(instruction) && schedule_.loops().getLoopFor(block);
    total_.hasGridStrideLoop |= !isScattered && stridesOverGrid(instruction);
    // A slow operation is few instructions, but a scattered access is some for each lane, unless
    // the machine has a masked instruction for it.
    if (!isScattered || (machine_.hasMasks && !isFull(*block)))
      cost.cycles = std::min(cost.cycles, 2 * costs_.registersOf(instruction) + 4);
    total_.size += std::max(frequencyOf(*block), 0.25F) * cost.cycles;
  }

  // The functions that it calls are added to `cycles`.
  void addSteps(BasicBlock& block, std::vector<TimedStep>& steps, Terms& cycles) {
    const float frequency = frequencyOf(block);
    DenseMap<const Instruction*, unsigned> sharers;
    if (!isScalar())
      for (const Neighbours& neighbours : findNeighbours(block, shapes_))
        for (const Neighbours::Member& member : neighbours.members)
          sharers[member.access] = neighbours.members.size();
    PackWidths packed;
    if (plan_.layout.lanes() == 1)
      packed = findAlikeStatements(block, summary_, registerBytes(machine_.level));
    total_.hasAlikeStatements |= !packed.empty();
    const bool isFull = this->isFull(block);
    for (Instruction& instruction : block) {
      Cost cost;
      if (const auto* branch = dyn_cast<BranchInst>(&instruction)) {
        cost = ofBranch(*branch);
      } else if (isBarrier(instruction)) {
        cost = {packetStartCycles, 0, Term::packetStarts};
      } else if (Function* callee = widenedCallee(instruction)) {
        cycles.add(ofCallee(*callee), frequency);
      } else if (!instruction.isTerminator() && !instruction.isLifetimeStartOrEnd()) {
        const bool walks = !isScalar() && walksAlongRow(instruction, shapes_);
        cost = costs_.of(instruction, isFull,
                         walks ? mostCombined : lookUpOr(sharers, &instruction, 1));
      }
      count(instruction, cost);
      if (plan_.packsStatements) cost.cycles /= lookUpOr(packed, &instruction, 1);
      steps.push_back({&instruction, frequency, cost});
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

  // What the core alone takes for one pass through `steps`.
  Terms ofCore(ArrayRef<TimedStep> steps, const Loop* loop, bool repeatsInLoop) {
    Terms cycles;
    float busy = busyCycles(steps, isScalar());
    if (loop && plan_.layout.lanes() == 1) {
      const std::optional<float> gain =
          gainOfVectorLoop(*loop, summary_, registerBytes(machine_.level));
      if (gain) {
        total_.vectorizesLoops = true;
        // A short loop spends much of its time on the iterations that are left over.
        const float trips = tripsOf(summary_.loops.lookup(loop->getHeader()));
        cycles[Term::vectorLoops] = busy / std::clamp(trips / 4, 1.0F, *gain);
        return cycles;
      }
      total_.hasShortLoop |= loop->getNumBlocks() == 1 && steps.size() <= shortLoopSize;
      total_.sumsRow |= sumsRow(*loop);
    }
    // The terms share the time in proportion to their work.
    float work = 0;
    for (const TimedStep& step : steps) work += step.frequency * step.cost.cycles;
    if (work > 0)
      for (const TimedStep& step : steps)
        cycles[step.cost.term] += step.frequency * step.cost.cycles * busy / work;

    const bool isDivergent = loop && schedule_.isDivergent(*loop) && !isScalar();
    const float results = isDivergent ? resultRegisters(*loop) : 0;
    const float standing = isDivergent ? costs_.maskRegisters() + 0.5F * results : 0;
    const float blends = machine_.costs.select.cycles * results;
    cycles[Term::masks] += blends;
    busy += blends;
    // A loop that is shared out spills nothing, but each run reads the same memory again.
    const unsigned shares = loop && !plan_.interleavesLanes
                                ? countShares(*loop, shapes_, plan_.layout.lanes(), machine_.level)
                                : 1;
    const float extra =
        shares > 1 ? 0.6F * (shares - 1) * busy : spillCycles(steps, standing, costs_);
    Term spills = loop ? Term::loopSpills : Term::spills;
    if (isScalar()) spills = Term::scalarSpills;
    cycles[shares > 1 ? Term::sharedSums : spills] = extra;
    busy += extra;
    const Term stalls = cycles[Term::gathers] > 0 ? Term::gatherStalls : Term::stalls;
    cycles[isScalar() ? Term::scalarStalls : stalls] =
        cyclesInOrder(steps, busy, repeatsInLoop, machine_.window) - busy;
    return cycles;
  }

  // One iteration of a loop, or with none the whole function.
  Terms ofBody(const Loop* loop) {
    Terms cycles;
    std::vector<TimedStep> steps;
    for (BasicBlock* block : blocks_.lookup(loop)) addSteps(*block, steps, cycles);
    // Across a barrier, the next packet runs before the next trip.
    const bool repeatsInLoop =
        loop && none_of(steps, [](const TimedStep& step) { return isBarrier(*step.instruction); });
    cycles.add(ofCore(steps, loop, repeatsInLoop));
    cycles.add(cacheCycles(steps, repeatsInLoop, context_.axes, summary_, machine_.caches));
    for (const Loop* inner : loop ? loop->getSubLoops() : schedule_.loops().getTopLevelLoops())
      cycles.add(ofLoop(*inner), frequencyOf(*inner->getLoopPreheader()));
    // Deep nests must not overflow.
    for (float& term : cycles.values) term = std::min(term, 1e18F);
    return cycles;
  }

  Terms ofLoop(const Loop& loop) {
    const LoopSummary summary = summary_.loops.lookup(loop.getHeader());
    Terms cycles;
    cycles.add(ofBody(&loop), tripsOf(summary));
    if (!schedule_.isDivergent(loop)) return cycles;
    // The lanes that are slow in an inner loop are mostly those that are slow in this one.
    const float innerIdle = std::exchange(cycles[Term::idleLanes], 0);
    const auto [narrow, wide] = std::minmax(plan_.layout.rows, plan_.layout.columns);
    const float idleShare =
        (summary.isCounted ? idleWhenCounted : 1) *
        (idleAlongLongSide * Log2_32(wide) + idleAlongShortSide * Log2_32(narrow));
    cycles[Term::idleLanes] = std::max(innerIdle, idleShare * cycles.weighted(weightsOf({})));
    if (!summary.isCounted) cycles[Term::mispredictions] += machine_.costs.misprediction;
    return cycles;
  }

  ShapeAnalysis shapes_;
  const Schedule& schedule_;
  Context& context_;
  const CodeSummary& summary_;
  const Plan& plan_;
  const Machine& machine_;
  OperationCosts costs_;
  Estimate& total_;
  DenseMap<const BasicBlock*, Visits> visits_;
  DenseMap<const Loop*, SmallVector<BasicBlock*>> blocks_;
};

// In a group, a row runs along the first dimension that has several work-items.
PacketAxes axesOf(const Plan& plan, const VariantKey& key) {
  if (!plan.runsByGroup)
    return {plan.layout, plan.dimensions[0], plan.dimensions[1], key.outgrowsCaches};
  unsigned along = 0;
  while (key.localSize && along < 2 && (*key.localSize)[along] == 1) ++along;
  return {plan.layout, along, std::min(along + 1, 2U), key.outgrowsCaches};
}

}  // namespace

Estimate estimate(Function& kernel, const CodeSummary& summary, const Plan& plan,
                  const VariantKey& key, const Machine& machine) {
  // Scalar code has no shapes, but those of a packet tell which branches depend on data.
  ShapeOptions options =
      shapeOptions(kernel, plan, plan.layout.lanes() > 1 ? plan.layout : Layout{1, 4}, key);
  options.mayGuess = !plan.isSingleForm;
  options.ownsPrivateMemory = true;
  Context context{summary, plan, machine, axesOf(plan, key)};
  context.total.cycles = Estimator(kernel, options, context).run();
  context.total.cycles[Term::packetStarts] += packetStartCycles;
  return context.total;
}

}  // namespace weft
