// The last command that uses a buffer may be what frees it, so there is no lock here. Nor is there
// a heap block or a destructor, so it all works when memory is short and while the process exits.
#include "runtime/memory/large_blocks.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdint>
#include <functional>

#include "os/cpu_topology.h"
#include "os/memory.h"
#include "support/sizes.h"

namespace weft {
namespace {

using Block = std::span<std::byte>;

// A place for one spare block. A thread that changes `serial` to `claimed` has it to itself.
struct Slot {
  static constexpr uint64_t empty = 0;
  static constexpr uint64_t claimed = UINT64_MAX;

  bool tryClaim(uint64_t seen) { return serial.compare_exchange_strong(seen, claimed); }

  std::atomic<uint64_t> serial;  // Otherwise, the number of the block among all that were kept.
  std::atomic<size_t> size;
  std::atomic<ReuseKey> key;
  std::byte* start;
};

constinit std::array<Slot, 32> slots{};
constinit std::atomic<uint64_t> lastSerial = 0;
constinit std::atomic<uint64_t> lastKey = 0;
constinit std::atomic<size_t> spareBytes = 0;

// Of the spares that suit, takes the one whose serial number comes first by `isBefore`. Empty if
// none does.
template <class Suits, class Order>
Block takeSpare(Suits suits, Order isBefore) {
  while (true) {
    Slot* best = nullptr;
    uint64_t bestSerial = 0;
    for (Slot& slot : slots) {
      const uint64_t serial = slot.serial;
      if (serial == Slot::empty || serial == Slot::claimed || !suits(slot)) continue;
      if (best && isBefore(bestSerial, serial)) continue;
      best = &slot;
      bestSerial = serial;
    }
    if (!best) return {};
    if (!best->tryClaim(bestSerial)) continue;
    const Block block(best->start, best->size);
    best->serial = Slot::empty;
    spareBytes -= block.size();
    return block;
  }
}

// Of those with the key, or of all for `none`.
bool releaseOldestSpare(ReuseKey key = ReuseKey::none) {
  const auto suits = [&](const Slot& slot) { return key == ReuseKey::none || slot.key == key; };
  const Block block = takeSpare(suits, std::less());
  unmapMemory(block);
  return !block.empty();
}

bool tryKeep(Block block, ReuseKey key) {
  for (Slot& slot : slots) {
    if (slot.serial != Slot::empty || !slot.tryClaim(Slot::empty)) continue;
    slot.start = block.data();
    slot.size = block.size();
    slot.key = key;
    slot.serial = ++lastSerial;
    return true;
  }
  return false;
}

}  // namespace

BlockReuse::BlockReuse(bool isWanted) : key_(isWanted ? ReuseKey{++lastKey} : ReuseKey::none) {}

BlockReuse::~BlockReuse() {
  while (key_ != ReuseKey::none && releaseOldestSpare(key_)) {
  }
}

Block obtainLargeBlock(size_t size, ReuseKey key) {
  size = roundUp(size, pageBytes());
  // The newest that fits with little waste: it is the likeliest to be in a cache.
  const auto fits = [&](const Slot& slot) {
    const size_t held = slot.size;
    return slot.key == key && held >= size && held - size <= size / 4;
  };
  Block block = takeSpare(fits, std::greater());
  if (block.empty()) block = mapHugeMemory(size);
  if (!block.empty()) return block;
  while (releaseOldestSpare()) {
  }
  return mapHugeMemory(size);
}

void returnLargeBlock(Block block, ReuseKey key) {
  const size_t bound = std::min(cpuTopology().memoryBytes / 16, size_t{1} << 30);
  if (key == ReuseKey::none || block.size() > bound) return unmapMemory(block);
  spareBytes += block.size();
  do {
    if (spareBytes <= bound && tryKeep(block, key)) return;
  } while (releaseOldestSpare());
  spareBytes -= block.size();
  unmapMemory(block);
}

}  // namespace weft
