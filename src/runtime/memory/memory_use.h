// The memory that a command was given, so that a blocking free, or a release of shared objects,
// knows which commands to wait for.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "exec/function_ref.h"
#include "runtime/memory/memory.h"

namespace weft {

class MemoryUse {
 public:
  void add(const void* address);
  // Any word may be a pointer, such as one within a struct.
  void addPointersIn(std::span<const std::byte> block);
  // All unified allocations of a CL_MEM_TYPE_*_INTEL.
  void addAllOf(cl_uint type);
  // That behind a memory object which the command holds, if there is one. Null is ignored.
  void addOriginalOf(const Memory* memory) {
    if (sharing::SharedMemory* shared = memory ? memory->sharedMemory() : nullptr) [[unlikely]]
      sharedMemories_.push_back(shared);
  }
  void add(const MemoryUse& other);
  void removeDuplicates();

  // Calls `visit` for each address, with a type of zero, and for each type, with a null address.
  void forEach(FunctionRef<void(cl_uint type, const void* address)> visit) const;
  std::span<sharing::SharedMemory* const> sharedMemories() const { return sharedMemories_; }

 private:
  std::span<const void* const> firstAddresses() const { return {first_.data(), firstCount_}; }

  // Most commands have few addresses, and then need no allocation.
  std::array<const void*, 6> first_;
  unsigned firstCount_ = 0;
  unsigned types_ = 0;  // A bit for each.
  std::vector<const void*> further_;
  std::vector<sharing::SharedMemory*> sharedMemories_;
};

}  // namespace weft
