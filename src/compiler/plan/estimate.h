// The cost model: how long a packet would take under a plan, and how much code it would need.
// A stretch of code is bound by throughput, by a chain of latencies, or by a lack of registers, and
// the caches add to that.
// Needs: normalised code with derived ids.
#pragma once

#include "compiler/analysis/code_summary.h"
#include "compiler/kernel_plan.h"
#include "compiler/plan/machine.h"
#include "compiler/variant_key.h"

namespace weft {

struct Estimate {
  Terms cycles;
  float size = 0;  // About the number of machine instructions.
  bool hasGuesses = false;
  // Some guess is more than a check of an id against a bound.
  bool guessesBorders = false;
  // A divergent loop loads global memory in runs, with a stride that only the launch knows.
  bool hasGridStrideLoop = false;
  // Some access goes lane by lane; and such a load is in a loop.
  bool scatters = false;
  bool looksUp = false;
  // For a scalar plan: it counts on LLVM's loop vectoriser.
  bool vectorizesLoops = false;
  // It has statements for the SLP vectoriser, and counts on it if the plan says so.
  bool hasAlikeStatements = false;
  // It has a loop whose counting is a good part of its work.
  bool hasShortLoop = false;
  // It has a loop that mostly waits for its sum.
  bool sumsRow = false;
};

Estimate estimate(llvm::Function& kernel, const CodeSummary& summary, const Plan& plan,
                  const VariantKey& key, const Machine& machine);

}  // namespace weft
