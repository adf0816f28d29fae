// The memory that a command was given, so that a blocking free knows which commands to wait for.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "runtime/svm_allocations.h"

namespace weft {

class MemoryUse {
 public:
  void add(const void* address);
  // Any word may be a pointer, such as one within a struct.
  void addPointersIn(std::span<const std::byte> block);
  // All unified allocations of a CL_MEM_TYPE_*_INTEL.
  void addAllOf(cl_uint type);
  void add(const MemoryUse& other);
  void removeDuplicates();

  bool includes(const SvmAllocation& allocation) const;

 private:
  std::span<const void* const> firstAddresses() const { return {first_.data(), firstCount_}; }

  // Most commands have few addresses, and then need no allocation.
  std::array<const void*, 6> first_;
  unsigned firstCount_ = 0;
  unsigned types_ = 0;  // A bit for each.
  std::vector<const void*> further_;
};

}  // namespace weft
