// Turns `bins[i] += n` on local memory into one update where the lanes' addresses are scattered.
// Each lane then takes one instruction, in place of its share of a gather and a scatter. Needs:
// variables placed in scratch.  Leaves: atomic additions, which `unlockLocalAtomics` makes plain.
#pragma once

#include "compiler/analysis/shape_analysis.h"
#include "support/cpu_level.h"

namespace weft {

// `shapes` describes `function`, and is out of date if this returns true.
bool fuseCounts(llvm::Function& function, const ShapeAnalysis& shapes, CpuLevel level);

}  // namespace weft
