#include "runtime/memory/svm_allocations.h"

#include <algorithm>

#include "support/error.h"

namespace weft {

void* SvmAllocations::allocate(size_t size, size_t alignment, SvmAllocation allocation) {
  // With a spare byte, a pointer to the end of one allocation is never taken for the next one.
  Storage storage(size + 1, std::max(alignment, limits::alignment), reuseKey_);
  allocation.bytes = storage.bytes().first(size);
  const std::scoped_lock lock(mutex_);
  byAddress_.emplace(allocation.bytes.data(), Entry{std::move(storage), allocation});
  if (allocation.isUnified()) hasHadUnified_.store(true, std::memory_order_relaxed);
  return allocation.bytes.data();
}

Storage SvmAllocations::free(void* pointer) {
  if (!pointer) return {};
  const std::scoped_lock lock(mutex_);
  const auto entry = byAddress_.extract(pointer);
  require(!entry.empty(), CL_INVALID_VALUE,
          "{} is not a pointer that clSVMAlloc gave for this context, or is already freed",
          pointer);
  return std::move(entry.mapped().storage);
}

SvmAllocation SvmAllocations::describe(const void* pointer) const {
  if (!pointer) return {};
  const std::scoped_lock lock(mutex_);
  const auto following = byAddress_.upper_bound(pointer);
  if (following == byAddress_.begin()) return {};
  const SvmAllocation& found = std::prev(following)->second.allocation;
  return pointer < found.bytes.data() + found.bytes.size() ? found : SvmAllocation();
}

std::vector<std::span<std::byte>> SvmAllocations::all() const {
  const std::scoped_lock lock(mutex_);
  std::vector<std::span<std::byte>> spans;
  spans.reserve(byAddress_.size());
  for (const auto& [address, entry] : byAddress_) spans.push_back(entry.allocation.bytes);
  return spans;
}

}  // namespace weft
