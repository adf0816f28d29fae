// The cost model: picks the width, the layout and the dimension that a kernel is vectorised in.
// Needs: simplified and normalised code with item parameters, whose ids are not derived yet.
#pragma once

#include "compiler/vectorize/plan.h"
#include "support/cpu_level.h"

namespace weft {

struct PlanRequest {
  CpuLevel level;
  bool runsByGroup;
  bool usesSubGroups;
  unsigned forcedWidth;  // Zero leaves it to the model.
};

Plan choosePlan(llvm::Function& kernel, const VariantKey& key, const PlanRequest& request);

}  // namespace weft
