// The second stage. It asks the cost model for plans, and changes no code.
#include "compiler/pipeline/stages.h"

namespace weft {
namespace {

PlanRequest requestFor(const Compilation& job, const KernelSummary& summary) {
  return {.level = job.level,
          .runsByGroup = job.key.runsByGroup,
          .spins = summary.spins,
          .subGroupLanes = summary.subGroupLanes,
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
    plans = proposePlans(job.function(), summary.trustedPartOf(job.key), requestFor(job, summary));
  });
  // A tool has skipped the step.
  if (plans.empty()) plans.emplace_back();
  for (Plan& plan : plans) {
    plan.yields = summary.yields;
    // A packet must resume in the code that it left.
    plan.isSingleForm |= plan.yields;
  }
  return plans;
}

}  // namespace weft
