// Runs generated code over a range of work-groups or work-items.
#pragma once

#include <atomic>

#include "exec/executor.h"
#include "exec/kernel_call.h"

namespace weft {

// What a kernel's last launch measured. It decides whether the next is worth sharing out.
struct Pace {
  // Zero until it is known. An integer, so that asking leaves the application's flags alone.
  std::atomic<uint64_t> picosecondsPerItem = 0;
  std::atomic<unsigned> briefLaunches = 0;
};

// How long one thread would take over so many items, at the pace so far or else at a middling one.
uint32_t expectedNanoseconds(const Pace& pace, size_t items);

// Whether so many items would be done, at the pace so far, before another thread could join in.
bool isBrief(const Pace& pace, size_t items);

// Returns when all of the box has run. Fails with CL_OUT_OF_RESOURCES for want of scratch memory.
void runKernel(Executor& executor, const KernelCall& call, Pace& pace);

}  // namespace weft
