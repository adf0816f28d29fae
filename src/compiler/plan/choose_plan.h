// Picks the width, the layout and the dimension that a kernel is vectorised in, by a short search
// over the estimates of the cost model.
// Needs: simplified and normalised code with item parameters, whose ids are not derived yet.
#pragma once

#include "compiler/analysis/parameter_shapes.h"
#include "support/settings.h"

namespace weft {

// Hears of each plan that is tried, with its cycles for one work-item and its score, lowest best.
using PlanNotice = std::function<void(const Plan&, float cycles, float score)>;

struct PlanRequest {
  CpuLevel level;
  bool runsByGroup;
  bool spins;  // A work-item may wait for another, which in lockstep it would do for ever.
  unsigned subGroupLanes;     // Zero unless the kernel uses sub-groups, each of which is a packet.
  uint64_t localBytesOfLane;  // Zero unless each lane is a group of its own.
  PacketSize forced;
  PlanNotice notice;
};

// The first is the model's choice. The others are worth measuring against it, the likeliest first.
// All give the same results.
std::vector<Plan> proposePlans(llvm::Function& kernel, const VariantKey& key,
                               const PlanRequest& request);

}  // namespace weft
