// Chooses the order in which scalar code goes through a range. Code that was written for CPUs often
// gives its first id to the outermost loop of the original, which is farthest apart in memory.
#pragma once

#include "compiler/analysis/code_summary.h"
#include "compiler/variant_key.h"

namespace weft {

// The dimensions, from the one along which work-items' data lie closest together.
std::array<unsigned, 3> walkOrder(const CodeSummary& summary, const VariantKey& key);

}  // namespace weft
