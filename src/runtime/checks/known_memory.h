// The global memory whose bounds the driver knows when a kernel is enqueued.
#pragma once

#include "runtime/objects/kernel.h"
#include "support/check_abi.h"

namespace weft {

class KnownMemory {
 public:
  explicit KnownMemory(const Kernel& kernel);
  // That of a block, which can reach whatever its ancestor could.
  KnownMemory(const KnownMemory& ancestor, const KernelArguments& arguments);

  // One for each argument.
  const ArgumentExtent* extents() const { return extents_.data(); }
  // What `address` points into, or just past.
  const MemoryRange& around(uintptr_t address) const;

 private:
  std::vector<ArgumentExtent> extents_;
  std::vector<MemoryRange> ranges_;  // In order, and apart.
};

}  // namespace weft
