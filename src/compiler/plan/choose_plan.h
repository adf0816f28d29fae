// Picks the width, the layout and the dimension that a kernel is vectorised in, by a short search
// over the estimates of the cost model.
// Needs: simplified and normalised code with item parameters, whose ids are not derived yet.
#pragma once

#include "compiler/analysis/parameter_shapes.h"
#include "compiler/plan/terms.h"
#include "support/settings.h"

namespace weft {

struct JudgedPlan {
  Plan plan;
  Terms terms;   // For one work-item.
  float cycles;  // Their weighted sum.
  float score;   // The same with the cost of compiling and the risk of being wrong. Lowest is best.
};

struct PlanNotice {
  std::function<void(const JudgedPlan&)> hear;  // Of each plan that is judged.
  std::function<void(const Plan&)> hearProposal;
  bool wantsEveryPlan = false;  // Even those that the search would pass over.
};

struct PlanRequest {
  CpuLevel level;
  bool runsByGroup;
  bool spins;  // A work-item may wait for another, which in lockstep it would do for ever.
  bool countsOnLockstep;      // Work-items exchange values with no barrier, so none may be added.
  unsigned requiredLanes;     // Zero unless each packet is a sub-group or a warp.
  uint64_t localBytesOfLane;  // Zero unless each lane is a group of its own.
  PacketSize forced;
  PlanNotice notice;
};

// The first is the model's choice. The others are worth measuring against it, the likeliest first.
// All give the same results.
std::vector<Plan> proposePlans(llvm::Function& kernel, const VariantKey& key,
                               const PlanRequest& request);

}  // namespace weft
