// Runs a variant whose best plan may not be known yet. The launch is cut into slices, one after the
// other, so that plans can take turns and a long launch can change its plan part of the way
// through.
#pragma once

#include "compiler/variants/tuned_variant.h"
#include "exec/ndrange.h"

namespace weft {

// As runKernel. The call's own variant is the best one so far.
void runTuned(Executor& executor, TunedVariant& variant, const KernelCall& call, Pace& pace);

}  // namespace weft
