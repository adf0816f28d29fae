#include "compiler/plan/budget.h"

#include "compiler/analysis/shared_code.h"
#include "compiler/analysis/steady_loads.h"
#include "compiler/plan/compile_time.h"

namespace weft {

using namespace llvm;

namespace {

constexpr unsigned budgetMilliseconds = 700;
// A plan that is only a first step gets less.
constexpr unsigned fallbackMilliseconds = 400;
// No plan that takes longer is worth compiling later.
constexpr unsigned longestMilliseconds = 60'000;
// In instructions. The search for a larger kernel tries one width.
constexpr unsigned largestSearched = 20'000;

// Whether its barriers are better run as stops of a coroutine than as the ends of regions.
bool hasExcessiveRegions(Function& kernel) {
  if (!findSharedCode(kernel).isExcessive) return false;
  // Steady loads may show that more of the barriers' conditions are uniform.
  ValueToValueMapTy copies;
  Function& copy = *CloneFunction(&kernel, copies);
  markSteadyLoads(copy);
  const bool isExcessive = findSharedCode(copy).isExcessive;
  copy.eraseFromParent();
  return isExcessive;
}

Plan inSingleForm(Plan plan) {
  plan.fallbackLayout = plan.layout;
  plan.isSingleForm = true;
  plan.strip = {};
  plan.interleavesLanes = false;
  return plan;
}

Plan scalar(const Plan& plan) {
  return {.isSingleForm = plan.yields,
          .runsByGroup = plan.runsByGroup,
          .yields = plan.yields,
          .dimensions = plan.dimensions};
}

Plan withLowEffort(Plan plan) {
  plan.effort = Effort::low;
  return plan;
}

// A very wide packet gains little for the time that it takes to compile, so a narrower rival goes
// first until the kernel has earned that.
void deferWidePacket(std::vector<Plan>& ranked, unsigned registerLanes) {
  const Plan best = ranked.front();
  if (best.compileMilliseconds < costlyMilliseconds) return;
  const auto narrow = find_if(ranked, [&](const Plan& plan) {
    return plan.layout.lanes() >= registerLanes && plan.layout.lanes() <= 2 * registerLanes &&
           plan.splitsVectors == best.splitsVectors && plan.dimensions == best.dimensions;
  });
  if (narrow != ranked.end() && best.layout.lanes() > 2 * registerLanes)
    std::rotate(ranked.begin(), narrow, narrow + 1);
}

// From the fastest code to the slowest.
std::vector<Plan> cheaperThan(const Plan& best, bool keepsPacket, unsigned registerLanes) {
  if (best.layout.lanes() == 1 || (best.interleavesLanes && !keepsPacket))
    return {scalar(best), withLowEffort(scalar(best))};
  if (keepsPacket) return {inSingleForm(best), withLowEffort(inSingleForm(best))};
  Plan narrow = best;
  narrow.layout = best.fallbackLayout;
  // A plan of a single form has no narrow layout at hand.
  while (narrow.layout.lanes() > registerLanes)
    (narrow.layout.rows > 1 ? narrow.layout.rows : narrow.layout.columns) /= 2;
  narrow.fallbackLayout = narrow.layout;
  return {narrow, inSingleForm(narrow), scalar(best), withLowEffort(inSingleForm(narrow)),
          withLowEffort(scalar(best))};
}

}  // namespace

PlanRequest limitSearch(const Function& kernel, PlanRequest request) {
  if (request.forced.columns == 0 && kernel.getParent()->getInstructionCount() > largestSearched &&
      request.requiredLanes == 0)
    request.forced = {1, registerBytes(request.level) / 4};
  return request;
}

std::vector<Plan> fitToBudget(std::vector<Plan> ranked, Function& kernel, const VariantKey& key,
                              const PlanRequest& request) {
  if (request.runsByGroup && hasExcessiveRegions(kernel))
    for (Plan& plan : ranked) {
      plan = inSingleForm(plan.interleavesLanes ? scalar(plan) : plan);
      plan.yields = true;
    }
  const std::optional<bool> forcedLow = settings().hasLowEffort;
  const CompileTime time(kernel, ranked.front(), key, request.level);
  for (Plan& plan : ranked) {
    if (forcedLow == true) plan.effort = Effort::low;
    plan.compileMilliseconds = time.milliseconds(plan);
  }
  const bool keepsPacket = request.requiredLanes != 0 || request.forced.columns != 0;
  const unsigned firstMilliseconds = ranked.front().compileMilliseconds;
  if (forcedLow) return ranked;
  if (firstMilliseconds <= budgetMilliseconds) {
    deferWidePacket(ranked, registerBytes(request.level) / 4);
    // Code for groups of any size mostly serves a few at an edge, or stands in for a while.
    Plan single = inSingleForm(ranked.front());
    single.compileMilliseconds = time.milliseconds(single);
    if (key.runsByGroup && !key.localSize && firstMilliseconds >= costlyMilliseconds &&
        single.layout.lanes() > 1 && single.layout == ranked.front().fallbackLayout &&
        !is_contained(ranked, single))
      ranked.insert(ranked.begin(), single);
    return ranked;
  }

  std::vector<Plan> cheaper =
      cheaperThan(ranked.front(), keepsPacket, registerBytes(request.level) / 4);
  for (Plan& plan : cheaper) plan.compileMilliseconds = time.milliseconds(plan);
  const auto first = std::find_if(cheaper.begin(), cheaper.end() - 1, [](const Plan& plan) {
    return plan.compileMilliseconds <= fallbackMilliseconds;
  });

  std::vector<Plan> plans = {*first};
  // A kernel that runs for long earns a middle step well before it earns the best plan.
  const auto middle = std::find_if(cheaper.begin(), first, [&](const Plan& plan) {
    return plan.effort == Effort::full && plan.layout.lanes() > 1 &&
           3 * plan.compileMilliseconds <= ranked.front().compileMilliseconds;
  });
  if (middle != first) ranked.insert(ranked.begin(), *middle);
  for (const Plan& plan : ranked)
    if (plan.compileMilliseconds <= longestMilliseconds && !is_contained(plans, plan))
      plans.push_back(plan);
  return plans;
}

}  // namespace weft
