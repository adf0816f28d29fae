// Finds out whether a plan's packets would use the caches better if they took turns in a loop.
#pragma once

#include "compiler/analysis/code_summary.h"
#include "compiler/kernel_plan.h"
#include "compiler/variant_key.h"

namespace weft {

// It has no trips if there is nothing to gain, or if the plan cannot be cut.
Cut chooseCut(const CodeSummary& summary, const Plan& plan, const VariantKey& key);

}  // namespace weft
