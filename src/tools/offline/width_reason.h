// Says why a kernel has the plan that it has.
#pragma once

#include "compiler/pipeline/stages.h"
#include "tools/offline/listing.h"

namespace weft {

class WidthReason {
 public:
  // Listens to the steps and to the cost model of `job`, none of which has run. Marks the loops
  // that wait in the listing.
  WidthReason(Compilation& job, Listing& listing);
  WidthReason(const WidthReason&) = delete;

  // A line for each cause. `first` is the plan that the kernel starts with.
  std::string text(const KernelSummary& summary, const Plan& first, const Plan& inUse) const;

 private:
  void hear(const JudgedPlan& judged);
  void markWaits(Listing& listing);
  void markWarpAccess();
  std::string choiceOfFirst(const KernelSummary& summary) const;
  std::string limitOnLanes(const KernelSummary& summary) const;

  const Compilation& job_;
  std::string waitingLine_;
  std::string warpLine_;
  std::optional<Plan> best_;  // Whatever it takes to compile.
  std::optional<float> scalarCycles_;
  std::optional<float> packetCycles_;
  float bestScore_ = INFINITY;
  bool isSearchLimited_ = false;
};

// Such as "8 work-items at a time, along dimension 0".
std::string describeWidth(const Plan& plan);

}  // namespace weft
