// A loop that keeps more sums than there are registers would store and load some in every trip.
// This runs it several times instead, each time for as many of the sums as fit.
// Needs: normalised control flow.  Leaves: the same.
#pragma once

#include "compiler/analysis/shape_analysis.h"
#include "support/cpu_level.h"

namespace weft {

// How many times the loop will be run. For one lane, `shapes` may be those of any packet.
unsigned countShares(const llvm::Loop& loop, const ShapeAnalysis& shapes, unsigned lanes,
                     CpuLevel level);

// `shapes` describes `function`, and is out of date if this returns true.
bool shareOutSums(llvm::Function& function, const ShapeAnalysis& shapes, unsigned lanes,
                  CpuLevel level);

}  // namespace weft
