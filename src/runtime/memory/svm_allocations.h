// The shared virtual memory and unified shared memory that a context has handed out.
#pragma once

#include <CL/cl.h>

#include <atomic>
#include <map>
#include <span>
#include <vector>

#include "os/fork_delay.h"
#include "runtime/memory/storage.h"

namespace weft {

// The bytes are the same whichever call gave them. The other fields only answer queries.
struct SvmAllocation {
  bool isUnified() const { return unifiedType != 0; }

  std::span<std::byte> bytes;
  cl_uint unifiedType = 0;  // CL_MEM_TYPE_*_INTEL, or zero if it comes from clSVMAlloc.
  cl_device_id device = nullptr;
  cl_bitfield flags = 0;
};

class SvmAllocations {
 public:
  explicit SvmAllocations(ReuseKey key) : reuseKey_(key) {}

  // Fills in the bytes of `allocation`, and returns their start.
  void* allocate(size_t size, size_t alignment, SvmAllocation allocation = {});
  // Fails with CL_INVALID_VALUE if `pointer` is neither null nor the start of an allocation.
  // The bytes last as long as the result.
  Storage free(void* pointer);
  // The allocation that holds `pointer`. It has no bytes for the application's own memory.
  SvmAllocation describe(const void* pointer) const;
  std::span<std::byte> find(const void* pointer) const { return describe(pointer).bytes; }

  std::vector<std::span<std::byte>> all() const;
  // Until there has been unified memory, commands need not record what they use.
  bool hasHadUnified() const { return hasHadUnified_.load(std::memory_order_relaxed); }

 private:
  struct Entry {
    Storage storage;
    SvmAllocation allocation;
  };

  ReuseKey reuseKey_;
  std::atomic<bool> hasHadUnified_ = false;
  mutable BriefMutex mutex_;
  std::map<const void*, Entry> byAddress_;
};

}  // namespace weft
