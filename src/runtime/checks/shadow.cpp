#include "runtime/checks/shadow.h"

#include <cstring>

#include "os/cpu_topology.h"
#include "os/memory.h"

namespace weft {

Shadow::~Shadow() {
  for (const auto& [key, cells] : chunks_) std::free(cells);
}

// One huge page each: the faults of small ones would take longer than the checks.
ShadowCell* Shadow::chunk(uintptr_t key) noexcept {
  const std::scoped_lock lock(mutex_);
  try {
    ShadowCell*& cells = chunks_[key];
    if (cells || chunks_.size() * chunkBytes > cpuTopology().memoryBytes / 2) return cells;
    void* bytes = std::aligned_alloc(chunkBytes, chunkBytes);
    if (!bytes) return nullptr;
    askForHugePages({static_cast<std::byte*>(bytes), chunkBytes});
    return cells = static_cast<ShadowCell*>(std::memset(bytes, 0, chunkBytes));
  } catch (const std::bad_alloc&) {
    return nullptr;
  }
}

}  // namespace weft
