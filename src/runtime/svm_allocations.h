// The shared virtual memory that a context has handed out.
#pragma once

#include <map>
#include <mutex>
#include <span>

#include "runtime/storage.h"

namespace weft {

class SvmAllocations {
 public:
  void* allocate(size_t size, size_t alignment);
  // Fails with CL_INVALID_VALUE if `pointer` is neither null nor the start of an allocation.
  void free(void* pointer);
  // The allocation that holds `pointer`. Empty for the application's own memory.
  std::span<std::byte> find(const void* pointer) const;

 private:
  mutable std::mutex mutex_;
  std::map<const void*, Storage> byAddress_;
};

}  // namespace weft
