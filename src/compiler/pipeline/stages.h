// The three stages from a portable program to the IR of one variant, ready for the backend.
// They run in this order, once each, on one Compilation.
#pragma once

#include "compiler/analysis/kernel_summary.h"
#include "compiler/emit/regions/split_barriers.h"
#include "compiler/pipeline/compilation.h"

namespace weft {

// Brings the code of one work-item into the form that every plan starts from, and describes it.
KernelSummary analyse(const Compilation& job);

// One plan or more, best first. Leaves the module as it is.
std::vector<Plan> propose(const Compilation& job, const KernelSummary& summary);

struct EmittedKernel {
  uint64_t scratchBytes;
  // Their functions exist only if the step `vectorize` was left out.
  Regions regions;
};

// Carries out one of the proposed plans. The module then exports the kernel's entry.
EmittedKernel emit(const Compilation& job, const KernelSummary& summary, const Plan& plan);

}  // namespace weft
