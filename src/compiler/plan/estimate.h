// The cost model: how long a packet would take under a plan, and how much code it would need.
// A stretch of code is bound by throughput, by a chain of latencies, or by a lack of registers.
// Needs: normalised code with derived ids.
#pragma once

#include "compiler/analysis/parameter_shapes.h"
#include "support/cpu_level.h"

namespace weft {

struct Estimate {
  float cycles = 0;
  float size = 0;  // In the cycles of running each instruction once.
  bool hasGuesses = false;
  // Some access goes lane by lane; and such a load is in a loop.
  bool scatters = false;
  bool looksUp = false;
  // For a scalar plan: it counts on LLVM's loop vectoriser.
  bool vectorizesLoops = false;
};

Estimate estimate(llvm::Function& kernel, const Plan& plan, const VariantKey& key, CpuLevel level);

}  // namespace weft
