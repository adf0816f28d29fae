// Calls generated code on the calling thread, with the scratch and the stack that it needs.
#pragma once

#include "support/kernel_abi.h"
#include "support/processor.h"

namespace weft {

// Whether other threads take part in a launch.
enum class Sharing {
  asNeeded,
  unlikely,  // The caller is sure that the launch is brief, and that its pace has not changed much.
  never,     // The caller has other work for them.
};

// One variant over one box of groups that all have the same size.
struct KernelCall {
  // These two return false if there is no memory. After the first, the second cannot fail.
  bool reserveMemory() const;
  bool run(const Box& part) const;
  // Ends a series of runs on this thread.
  void releaseMemory() const;
  // Those whose state matters to the code.
  processor::FloatUnits floatUnits() const {
    return variant.isSelfContained ? processor::FloatUnits::vector : processor::FloatUnits::all;
  }
  // Fails with CL_OUT_OF_RESOURCES.
  [[noreturn]] void failForMemory() const;

  const Variant& variant;
  const std::byte* arguments;
  const Launch& launch;
  Box box;  // In the variant's unit, and not empty.
  Sharing sharing = Sharing::asNeeded;
  // As runGroupsInOrder describes, and with a box and a variant that suit it.
  bool keepsOrderOfGroups = false;
};

}  // namespace weft
