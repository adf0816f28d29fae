// Runs a kernel whose work-groups may wait for earlier ones, as in a single-pass scan. Groups start
// in the order of their linear ids, so the earliest that is unfinished always has a thread.
#pragma once

#include "exec/executor.h"
#include "exec/kernel_call.h"

namespace weft {

// The call's box holds every group of the launch, and its variant serves those of every size.
// Fails as runKernel does.
void runGroupsInOrder(Executor& executor, const KernelCall& call);

}  // namespace weft
