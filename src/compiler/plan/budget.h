// Bounds the time that a kernel's first launch spends in the compiler. It goes by counts of the
// kernel's code, never by the clock, so that a kernel gets the same plans on every run.
// Needs: what proposePlans needs.
#pragma once

#include "compiler/plan/choose_plan.h"

namespace weft {

// The request, with a narrower search if the kernel is so large that estimates of it are costly.
PlanRequest limitSearch(const llvm::Function& kernel, PlanRequest request);

// Gives each of the ranked plans its compile time. If the first is over the budget, a cheaper one
// goes before it: narrower, of a single form or scalar, and at last one of low effort.
std::vector<Plan> fitToBudget(std::vector<Plan> ranked, llvm::Function& kernel,
                              const VariantKey& key, const PlanRequest& request);

}  // namespace weft
