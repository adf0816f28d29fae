// Finds out whether a plan's packets would use the caches better in another order.
#pragma once

#include "compiler/analysis/code_summary.h"
#include "compiler/kernel_plan.h"
#include "compiler/variant_key.h"

namespace weft {

// One packet if there is nothing to gain.
Strip chooseStrip(const CodeSummary& summary, const Plan& plan, const VariantKey& key);

}  // namespace weft
