// The second stage. It asks the cost model for plans, and changes no code.
#include "compiler/pipeline/stages.h"
#include "compiler/plan/budget.h"

namespace weft {
namespace {

PlanRequest requestFor(const Compilation& job, const KernelSummary& summary) {
  return {.level = job.level,
          .runsByGroup = summary.trustedPartOf(job.key).runsByGroup,
          .spins = summary.spins,
          .countsOnLockstep = summary.warpLanes != 0,
          .requiredLanes = summary.requiredLanes(),
          .localBytesOfLane = summary.localBytesOfLane,
          // A debugger follows one work-item at a time.
          .forced = summary.hasDebugPoints ? PacketSize{1, 1} : job.forcedPacket,
          .notice = job.planNotice};
}

}  // namespace

std::vector<Plan> propose(const Compilation& job, const KernelSummary& summary) {
  using namespace property;
  std::vector<Plan> plans;
  job.step({.name = "plan", .needs = isolatedKernel | itemParameters | normalized}, [&] {
    const VariantKey key = summary.trustedPartOf(job.key);
    const PlanRequest request = requestFor(job, summary);
    plans = proposePlans(job.function(), key, limitSearch(job.function(), request));
    for (Plan& plan : plans) {
      plan.yields = summary.yields;
      // A packet must resume in the code that it left.
      plan.isSingleForm |= plan.yields;
    }
    plans = fitToBudget(std::move(plans), job.function(), key, request);
  });
  // A tool has skipped the step.
  if (plans.empty()) plans.push_back({.isSingleForm = summary.yields, .yields = summary.yields});
  return plans;
}

}  // namespace weft
