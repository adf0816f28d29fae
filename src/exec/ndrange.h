// Runs generated code over a range of work-groups or work-items.
#pragma once

#include <atomic>

#include "exec/executor.h"
#include "support/kernel_abi.h"

namespace weft {

// What a kernel's last launch measured. It decides whether the next is worth sharing out.
struct Pace {
  // Zero until it is known. An integer, so that asking leaves the application's flags alone.
  std::atomic<uint64_t> picosecondsPerItem = 0;
  std::atomic<unsigned> briefLaunches = 0;
};

// Whether other threads take part in a launch.
enum class Sharing {
  asNeeded,
  unlikely,  // The caller is sure that the launch is brief, and that its pace has not changed much.
  never,     // The caller has other work for them.
};

// One variant over one box of groups that all have the same size.
struct KernelCall {
  const Variant& variant;
  const std::byte* arguments;
  const Launch& launch;
  Box box;  // In the variant's unit, and not empty.
  Sharing sharing = Sharing::asNeeded;
};

// How long one thread would take over so many items, at the pace so far or else at a middling one.
uint32_t expectedNanoseconds(const Pace& pace, size_t items);

// Whether so many items would be done, at the pace so far, before another thread could join in.
bool isBrief(const Pace& pace, size_t items);

// Returns when all of the box has run. Fails with CL_OUT_OF_RESOURCES for want of scratch memory.
void runKernel(Executor& executor, const KernelCall& call, Pace& pace);

}  // namespace weft
