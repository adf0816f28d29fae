// The global memory whose bounds the driver knows when a kernel is enqueued.
#pragma once

#include "exec/unwritten_bytes.h"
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
  // Null unless `address` is in a buffer that has unwritten bytes.
  UnwrittenBytes* unwrittenAround(uintptr_t address) const {
    for (const auto& [argument, bytes] : unwritten_)
      if (bytes->contains(address)) return bytes.get();
    return nullptr;
  }
  // Brings the extents up to date with what earlier commands have written.
  void catchUp();

 private:
  std::vector<std::pair<size_t, std::shared_ptr<UnwrittenBytes>>> unwritten_;  // By argument.
  std::vector<uintptr_t> begins_;  // Of the buffer of each of those arguments.
  std::vector<ArgumentExtent> extents_;
  std::vector<std::pair<size_t, uintptr_t>> pointers_;  // Arguments, and their allocations.
  std::vector<MemoryRange> ranges_;                     // In order, and apart.
};

}  // namespace weft
