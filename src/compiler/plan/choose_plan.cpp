#include "compiler/plan/choose_plan.h"

#include <llvm/IR/InstIterator.h>

#include <numeric>

#include "compiler/analysis/derive_ids.h"
#include "compiler/plan/estimate.h"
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

// Zero if there is none.
unsigned widestVectorBytes(const Module& module) {
  unsigned bytes = 0;
  for (const Function& function : module)
    for (const Instruction& instruction : instructions(function))
      if (instruction.getType()->isVectorTy())
        bytes = std::max<unsigned>(bytes,
                                   module.getDataLayout().getTypeStoreSize(instruction.getType()));
  return bytes;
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
      : kernel_(kernel),
        key_(key),
        request_(request),
        native_(registerBytes(request.level) / 4),
        vectorBytes_(widestVectorBytes(*kernel.getParent())) {
    constexpr uint64_t privateBudget = 1 << 20;
    const uint64_t laneBytes = privateBytes(*kernel.getParent()) + request.localBytesOfLane;
    while (mostLanes_ > 1 && mostLanes_ * laneBytes > privateBudget) mostLanes_ /= 2;
    if (request.runsByGroup)
      mostLanes_ = std::min<size_t>(mostLanes_, std::bit_ceil(key.groupCapacity));
    if (!request.runsByGroup && isTiny()) mostLanes_ = std::min(mostLanes_, longestExtent());
    if (request.spins) mostLanes_ = 1;
    if (const auto [rows, columns] = request.forced; columns != 0)
      fewestLanes_ = mostLanes_ = std::min(rows * columns, mostLanes_);
    if (request.subGroupLanes != 0) fewestLanes_ = mostLanes_ = request.subGroupLanes;
  }

  std::vector<Plan> propose() {
    std::vector<Plan> plans = {choose()};
    if (fewestLanes_ == mostLanes_) return plans;
    for (const Plan& start : startingPlans())
      for (const unsigned lanes : {start.layout.lanes(), 1U, 4 * start.layout.lanes()}) {
        const Plan plan = withLayout(start, {1, std::min(lanes, mostLanes_)});
        if (!is_contained(plans, plan)) plans.push_back(plan);
      }
    return plans;
  }

  Plan choose() {
    const std::vector<Plan> starts = startingPlans();
    if (mostLanes_ == 1) return judge(starts[0], 0).plan;
    if (starts.size() == 1 && fewestLanes_ == mostLanes_ && request_.runsByGroup) return starts[0];
    Candidate best;
    // Growing the packet seldom makes up for the wrong dimension, and a large kernel grows little.
    std::array<float, 2> bestStarts = {INFINITY, INFINITY};
    for (const Plan& plan : starts) {
      const Candidate start = judge(plan, 0);
      float& bestStart = bestStarts[plan.splitsVectors];
      const float slack = start.estimate.size < 300 ? 1.2F : 1;
      if (start.score < slack * bestStart) best = std::min(best, climb(start));
      bestStart = std::min(bestStart, start.score);
    }
    if (fewestLanes_ == 1) best = std::min(best, judge(withLayout(starts[0], {1, 1}), 0));
    if (best.estimate.looksUp && vectorBytes_ == 0) best = std::min(best, bestInTurns(starts[0]));
    return best.plan.layout.lanes() > 1 && !best.plan.takesTurns ? withFewestForms(best)
                                                                 : best.plan;
  }

 private:
  struct Candidate {
    Plan plan;
    Estimate estimate;
    float score = INFINITY;

    bool operator<(const Candidate& other) const { return score < other.score; }
  };

  unsigned longestExtent() const { return *max_element(key_.extent); }
  bool isTiny() const { return longestExtent() < 4; }

  // About one register's worth.
  unsigned narrowLanes(bool splitsVectors) const {
    if (splitsVectors || vectorBytes_ <= 4) return native_;
    return std::max(4 * native_ / std::bit_ceil(vectorBytes_), 2U);
  }

  Plan withLayout(Plan plan, Layout layout) const {
    plan.layout = plan.runsByGroup ? layoutInGroup(layout.lanes(), key_) : layout;
    plan.splitsVectors &= layout.lanes() > 1;
    const unsigned narrow = narrowLanes(plan.splitsVectors);
    const unsigned lanes =
        request_.subGroupLanes != 0 ? layout.lanes() : std::min(layout.lanes(), narrow);
    const unsigned columns = std::min(plan.layout.columns, lanes);
    plan.fallbackLayout = {plan.runsByGroup ? lanes / columns : 1, columns};
    return plan;
  }

  std::vector<Plan> startingPlans() const {
    std::vector<Plan> plans;
    for (const bool splitsVectors : {true, false}) {
      if (!splitsVectors && (mostLanes_ == 1 || vectorBytes_ == 0)) break;
      const unsigned lanes = std::clamp(narrowLanes(splitsVectors), fewestLanes_, mostLanes_);
      for (unsigned along = 0; along < 3; ++along) {
        if (request_.runsByGroup || longestExtent() == 1 ? along > 0 : key_.extent[along] == 1)
          continue;
        unsigned columns = lanes;
        if (request_.forced.columns != 0) {
          columns = std::min(lanes, request_.forced.columns);
        } else if (!request_.runsByGroup) {
          columns = std::min(lanes, key_.extent[along]);
        }
        const Plan plan{.splitsVectors = splitsVectors,
                        .runsByGroup = request_.runsByGroup,
                        .dimensions = {along, along == 0 ? 1U : 0U, along == 2 ? 1U : 2U}};
        plans.push_back(withLayout(plan, {lanes / columns, columns}));
      }
    }
    return plans;
  }

  // Doubles the packet in one direction or the other for as long as that pays.
  Candidate climb(Candidate best) const {
    const Plan start = best.plan;
    // A row's ends go through the fallback, which is like the narrowest plan but for its masks.
    const float edgeCycles = 2 * best.estimate.cycles / start.layout.lanes();
    while (best.plan.layout.lanes() < mostLanes_) {
      const Layout layout = best.plan.layout;
      Candidate next;
      if (start.runsByGroup || layout.columns < key_.extent[start.dimensions[0]])
        next = judge(withLayout(start, {layout.rows, 2 * layout.columns}), edgeCycles);
      if (!start.runsByGroup && layout.rows < std::min(key_.extent[start.dimensions[1]], 8U))
        next =
            std::min(next, judge(withLayout(start, {2 * layout.rows, layout.columns}), edgeCycles));
      // From four rows on, a scattered access may become a transposition.
      if (!start.runsByGroup && layout.rows == 1 && best.estimate.scatters &&
          key_.extent[start.dimensions[1]] >= 4 && 4 * layout.columns <= mostLanes_)
        next = std::min(next, judge(withLayout(start, {4, layout.columns}), edgeCycles));
      if (!(next < best)) break;
      best = next;
    }
    return best;
  }

  // More than four would not fit in the scalar registers.
  Candidate bestInTurns(Plan plan) const {
    plan.takesTurns = true;
    plan.splitsVectors = false;
    plan.fallbackLayout = {1, 1};
    Candidate best;
    for (const unsigned lanes : {2U, 4U}) {
      if (lanes < fewestLanes_ || lanes > mostLanes_) continue;
      plan.layout = {1, lanes};
      best = std::min(best, judge(plan, 0));
    }
    return best;
  }

  // The share of the work-items that lie in partial packets, or in those whose guesses fail.
  float edgeShare(const Plan& plan, const Estimate& found) const {
    const Layout layout = plan.layout;
    if (plan.runsByGroup) {
      const float left = key_.localSize ? key_.groupCapacity % layout.lanes() : layout.lanes() / 2;
      return left / key_.groupCapacity;
    }
    const auto share = [&](unsigned axis, unsigned size) {
      const unsigned extent = key_.extent[plan.dimensions[axis]];
      if (extent == VariantKey::soleExtent || isTiny()) return (size - 1) / 16384.0F;
      return (size - 1) / (extent == VariantKey::longExtent ? 1024.0F : 2.0F * extent);
    };
    return std::min(
        (found.hasGuesses ? 1.5F : 0.5F) * (share(0, layout.columns) + share(1, layout.rows)),
        1.0F);
  }

  Candidate judge(Plan plan, float edgeCycles) const {
    const Estimate found = estimate(kernel_, plan, key_, request_.level);
    plan.vectorizesLoops = found.vectorizesLoops;
    const unsigned lanes = plan.layout.lanes();
    const float cycles = found.cycles / lanes;
    float score = std::lerp(cycles, std::max(edgeCycles, 2 * cycles), edgeShare(plan, found));
    // More code has to earn its compile time, which a long kernel soon does.
    score *= (1 + 0.02F * Log2_32(lanes)) * (1 + found.size / std::clamp(cycles, 2500.F, 25000.F));
    // Programs mostly lay out their data along the first dimension, in more ways than are seen.
    if (plan.dimensions[0] != 0) score *= 1.1F;
    if (request_.notice) request_.notice(plan, cycles, score);
    return {plan, found, score};
  }

  Plan withFewestForms(const Candidate& twoForms) const {
    Plan plan = twoForms.plan;
    plan.isSingleForm = true;
    plan.fallbackLayout = plan.layout;
    return judge(plan, 0).estimate.cycles < 1.04 * twoForms.estimate.cycles ? plan : twoForms.plan;
  }

  Function& kernel_;
  const VariantKey& key_;
  const PlanRequest& request_;
  unsigned native_;
  unsigned vectorBytes_;
  unsigned fewestLanes_ = 1;
  unsigned mostLanes_ = limits::mostLanes;
};

}  // namespace

std::vector<Plan> proposePlans(Function& kernel, const VariantKey& key,
                               const PlanRequest& request) {
  if (!request.runsByGroup) return Search(kernel, key, request).propose();
  // Shapes in a group come from its derived ids, which the optimiser must not see yet.
  ValueToValueMapTy copies;
  Function& copy = *CloneFunction(&kernel, copies);
  deriveIds(copy, key);
  std::vector<Plan> plans = Search(copy, key, request).propose();
  copy.eraseFromParent();
  return plans;
}

}  // namespace weft
