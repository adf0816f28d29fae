#include "compiler/vectorize/choose_plan.h"

#include <llvm/IR/InstIterator.h>

#include <numeric>

#include "compiler/passes/derive_ids.h"
#include "compiler/vectorize/estimate.h"
#include "compiler/vectorize/lockstep.h"
#include "support/limits.h"

namespace weft {

using namespace llvm;

namespace {

uint64_t privateBytes(const Module& module) {
  uint64_t bytes = 0;
  for (const Function& function : module)
    for (const Instruction& instruction : instructions(function))
      if (const auto* variable = dyn_cast<AllocaInst>(&instruction))
        bytes += *variable->getAllocationSize(module.getDataLayout());
  return bytes;
}

bool computesWithVectors(const Module& module) {
  return any_of(module, [](const Function& function) {
    return any_of(instructions(function), [](const Instruction& instruction) {
      return instruction.getType()->isVectorTy();
    });
  });
}

// A row must not run past the end of the first dimension in which the group has several items.
Layout layoutInGroup(unsigned lanes, const VariantKey& key) {
  if (!key.localSize) return {1, lanes};
  const auto* first = find_if(*key.localSize, [](size_t size) { return size > 1; });
  if (first == key.localSize->end() || *first == key.groupCapacity) return {1, lanes};
  const unsigned columns = std::gcd(*first, lanes);
  return columns >= 4 ? Layout{lanes / columns, columns} : Layout{1, lanes};
}

class Search {
 public:
  Search(Function& kernel, const VariantKey& key, const PlanRequest& request)
      : kernel_(kernel), key_(key), request_(request), native_(registerBytes(request.level) / 4) {
    constexpr uint64_t privateBudget = 1 << 20;
    const Module& module = *kernel.getParent();
    while (mostLanes_ > 1 && mostLanes_ * privateBytes(module) > privateBudget) mostLanes_ /= 2;
    if (request.runsByGroup)
      mostLanes_ = std::min<size_t>(mostLanes_, std::bit_ceil(key.groupCapacity));
    if (mayDeadlockInLockstep(*kernel.getParent())) mostLanes_ = 1;
    if (request.forcedWidth) fewestLanes_ = mostLanes_ = std::min(request.forcedWidth, mostLanes_);
    if (request.usesSubGroups) fewestLanes_ = mostLanes_ = limits::subGroupSize;
  }

  Plan run() {
    const std::vector<Plan> starts = startingPlans();
    if (starts.size() == 1 && fewestLanes_ == mostLanes_ && request_.runsByGroup) return starts[0];
    Candidate best;
    for (const Plan& start : starts) best = std::min(best, climb(start));
    if (fewestLanes_ == 1 && mostLanes_ > 1)
      best = std::min(best, judge(withLayout(starts[0], {1, 1})));
    return best.plan.layout.lanes() > 1 ? withFewestForms(best) : best.plan;
  }

 private:
  struct Candidate {
    Plan plan;
    Estimate estimate;
    float score = INFINITY;

    bool operator<(const Candidate& other) const { return score < other.score; }
  };

  Plan withLayout(Plan plan, Layout layout) const {
    plan.layout = plan.runsByGroup ? layoutInGroup(layout.lanes(), key_) : layout;
    plan.splitsVectors &= layout.lanes() > 1;
    const unsigned narrow = plan.splitsVectors ? native_ : native_ / 2;
    const unsigned lanes =
        request_.usesSubGroups ? layout.lanes() : std::min(layout.lanes(), narrow);
    const unsigned columns = std::min(plan.layout.columns, lanes);
    plan.fallbackLayout = {plan.runsByGroup ? lanes / columns : 1, columns};
    return plan;
  }

  std::vector<Plan> startingPlans() const {
    std::vector<Plan> plans;
    for (const bool splitsVectors : {true, false}) {
      if (!splitsVectors && (mostLanes_ == 1 || !computesWithVectors(*kernel_.getParent()))) break;
      const unsigned lanes = std::clamp(splitsVectors ? native_ : 2, fewestLanes_, mostLanes_);
      for (unsigned along = 0; along < 3; ++along) {
        if (request_.runsByGroup ? along > 0 : key_.extent[along] == 1) continue;
        const unsigned columns = request_.runsByGroup || key_.extent[along < 2 ? 1 - along : 0] == 1
                                     ? lanes
                                     : std::min(lanes, key_.extent[along]);
        const Plan plan{.splitsVectors = splitsVectors,
                        .runsByGroup = request_.runsByGroup,
                        .dimensions = {along, along == 0 ? 1U : 0U, along == 2 ? 1U : 2U}};
        plans.push_back(withLayout(plan, {lanes / columns, columns}));
      }
    }
    return plans;
  }

  // Doubles the packet in one direction or the other for as long as that pays.
  Candidate climb(const Plan& start) const {
    for (Candidate best = judge(start);;) {
      const Layout layout = best.plan.layout;
      Candidate next;
      if (layout.lanes() < mostLanes_) {
        if (start.runsByGroup || layout.columns < key_.extent[start.dimensions[0]])
          next = judge(withLayout(start, {layout.rows, 2 * layout.columns}));
        if (!start.runsByGroup && layout.rows < std::min(key_.extent[start.dimensions[1]], 8U))
          next = std::min(next, judge(withLayout(start, {2 * layout.rows, layout.columns})));
      }
      if (!(next < best)) return best;
      best = next;
    }
  }

  // Lanes that a packet leaves empty, or that go through the fallback at the edges, as a factor.
  float edgeLoss(const Plan& plan) const {
    const Layout layout = plan.layout;
    if (plan.runsByGroup) {
      const float left = key_.localSize ? key_.groupCapacity % layout.lanes() : layout.lanes() / 2;
      return 1 + 2 * left / key_.groupCapacity;
    }
    const auto typicalLength = [&](unsigned axis) {
      const unsigned extent = key_.extent[plan.dimensions[axis]];
      if (extent == VariantKey::soleExtent) return 4096.0F;
      return extent == VariantKey::longExtent ? 512.0F : 2.0F * extent;
    };
    // Other dimensions than the first usually cross the rows of arrays in ways that are not seen.
    return (1 + (layout.columns - 1) / typicalLength(0) + (layout.rows - 1) / typicalLength(1)) *
           (plan.dimensions[0] == 0 ? 1 : 1.1F);
  }

  // More code has to earn its compile time.
  Candidate judge(Plan plan) const {
    const Estimate found = estimate(kernel_, plan, key_, request_.level);
    plan.vectorizesLoops = found.vectorizesLoops;
    const unsigned lanes = plan.layout.lanes();
    const float bulk = (1 + 0.04F * Log2_32(lanes)) * (1 + found.size / 2000);
    const float score = found.cycles / lanes * edgeLoss(plan) * bulk;
    if (request_.notice) request_.notice(plan, found.cycles / lanes, score);
    return {plan, found, score};
  }

  Plan withFewestForms(const Candidate& twoForms) const {
    Plan plan = twoForms.plan;
    plan.isSingleForm = true;
    plan.fallbackLayout = plan.layout;
    return judge(plan).estimate.cycles < 1.04 * twoForms.estimate.cycles ? plan : twoForms.plan;
  }

  Function& kernel_;
  const VariantKey& key_;
  const PlanRequest& request_;
  unsigned native_;
  unsigned fewestLanes_ = 1;
  unsigned mostLanes_ = Layout::mostLanes;
};

}  // namespace

Plan choosePlan(Function& kernel, const VariantKey& key, const PlanRequest& request) {
  if (!request.runsByGroup) return Search(kernel, key, request).run();
  // Shapes in a group come from its derived ids, which the optimiser must not see yet.
  ValueToValueMapTy copies;
  Function& copy = *CloneFunction(&kernel, copies);
  deriveIds(copy, key);
  const Plan plan = Search(copy, key, request).run();
  copy.eraseFromParent();
  return plan;
}

}  // namespace weft
