#include "runtime/host_checks/quarantine.h"

#include <deque>
#include <map>

#include "os/fork_delay.h"
#include "runtime/memory/storage.h"

namespace weft {
namespace {

constexpr size_t mostAllocations = 1 << 14;
constexpr size_t mostBytes = size_t{256} << 20;

struct Block {
  void* start;
  size_t size;
  void (*free)(void*, size_t);
};

struct Allocations {
  std::map<const void*, Storage> byStart;
  std::deque<const void*> oldestFirst;
  size_t bytes = 0;
};

BriefMutex mutex;
Allocations& allocations() {
  static auto* const all = new Allocations;
  return *all;
}

}  // namespace

void quarantine(void* block, size_t size, void (*free)(void*, size_t)) noexcept {
  static std::array<Block, 1 << 15> ring;
  static size_t count = 0;
  Block oldest = {block, size, free};
  {
    const std::scoped_lock lock(mutex);
    std::swap(oldest, ring[count++ % ring.size()]);
  }
  if (oldest.start) oldest.free(oldest.start, oldest.size);
}

void quarantine(Storage storage) {
  const std::span<std::byte> added = storage.bytes();
  auto& [byStart, oldestFirst, bytes] = allocations();
  const std::scoped_lock lock(mutex);
  while (!oldestFirst.empty() && (bytes > mostBytes || oldestFirst.size() > mostAllocations)) {
    if (const auto oldest = byStart.extract(oldestFirst.front()))
      bytes -= oldest.mapped().bytes().size();
    oldestFirst.pop_front();
  }
  oldestFirst.push_back(added.data());
  byStart.emplace(added.data(), std::move(storage));
  bytes += added.size();
}

bool isInFreedAllocation(const void* pointer) {
  const auto& byStart = allocations().byStart;
  const std::scoped_lock lock(mutex);
  const auto next = byStart.upper_bound(pointer);
  if (next == byStart.begin()) return false;
  const std::span<std::byte> bytes = std::prev(next)->second.bytes();
  return pointer < bytes.data() + bytes.size();
}

}  // namespace weft
