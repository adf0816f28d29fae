#include "runtime/svm_allocations.h"

#include <algorithm>

#include "support/error.h"

namespace weft {

void* SvmAllocations::allocate(size_t size, size_t alignment) {
  Storage storage(size, std::max(alignment, limits::alignment));
  void* start = storage.bytes().data();
  const std::scoped_lock lock(mutex_);
  byAddress_.emplace(start, std::move(storage));
  return start;
}

void SvmAllocations::free(void* pointer) {
  const std::scoped_lock lock(mutex_);
  require(!pointer || byAddress_.erase(pointer) != 0, CL_INVALID_VALUE,
          "{} is not a pointer that clSVMAlloc gave for this context, or is already freed",
          pointer);
}

std::span<std::byte> SvmAllocations::find(const void* pointer) const {
  const std::scoped_lock lock(mutex_);
  const auto following = byAddress_.upper_bound(pointer);
  if (following == byAddress_.begin()) return {};
  const std::span<std::byte> bytes = std::prev(following)->second.bytes();
  return pointer < bytes.data() + bytes.size() ? bytes : std::span<std::byte>();
}

}  // namespace weft
