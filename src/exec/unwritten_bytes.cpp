#include "exec/unwritten_bytes.h"

#include <algorithm>
#include <cstring>
#include <map>

#include "os/fork_delay.h"
#include "support/settings.h"

namespace weft {
namespace {

struct Tracked {
  BriefMutex mutex;
  std::map<const std::byte*, std::shared_ptr<UnwrittenBytes>> byBegin;
};

// Buffers may be released as the process exits.
Tracked& tracked() {
  static Tracked& all = *new Tracked;
  return all;
}

}  // namespace

// The pages of a large block from calloc take no memory until they are written.
UnwrittenBytes::UnwrittenBytes(uintptr_t begin, size_t size)
    : begin_(begin), size_(size), flags_(static_cast<uint8_t*>(std::calloc(size, 1)), std::free) {
  if (!flags_) throw std::bad_alloc();
}

void UnwrittenBytes::track(const std::byte* begin, size_t size) {
  if (!settings().checks.uninitialized) return;
  auto bytes = std::make_shared<UnwrittenBytes>(reinterpret_cast<uintptr_t>(begin), size);
  const std::scoped_lock lock(tracked().mutex);
  tracked().byBegin[begin] = std::move(bytes);
}

void UnwrittenBytes::forget(const std::byte* block, size_t size) {
  if (!settings().checks.uninitialized) return;
  const std::scoped_lock lock(tracked().mutex);
  auto& all = tracked().byBegin;
  all.erase(all.lower_bound(block), all.lower_bound(block + size));
}

std::shared_ptr<UnwrittenBytes> UnwrittenBytes::around(const std::byte* address) {
  if (!settings().checks.uninitialized) return nullptr;
  const std::scoped_lock lock(tracked().mutex);
  const auto next = tracked().byBegin.upper_bound(address);
  if (next == tracked().byBegin.begin()) return nullptr;
  const std::shared_ptr<UnwrittenBytes>& bytes = std::prev(next)->second;
  const bool isOpen = bytes->writtenPrefix_ < bytes->size_;
  return isOpen && bytes->contains(reinterpret_cast<uintptr_t>(address)) ? bytes : nullptr;
}

size_t UnwrittenBytes::countWritten(uintptr_t address, size_t most) {
  const size_t first = address - begin_;
  const size_t end = std::min(first + most, size_);
  const size_t prefix = writtenPrefix_;
  const size_t from = std::clamp(prefix, first, end);
  const void* gap = std::memchr(flags_.get() + from, 0, end - from);
  const size_t reached = gap ? static_cast<const uint8_t*>(gap) - flags_.get() : end;
  if (from == prefix) writtenPrefix_ = reached;
  return reached - first;
}

void noteCopied(Pitched<std::byte> target, Pitched<const std::byte> source, const Size3& region) {
  const std::shared_ptr<UnwrittenBytes> to = UnwrittenBytes::around(target.start);
  if (!to) return;
  const std::shared_ptr<UnwrittenBytes> from = UnwrittenBytes::around(source.start);
  for (size_t slice = 0; slice < region[2]; ++slice)
    for (size_t row = 0; row < region[1]; ++row) {
      const auto flagsOf = [&](const UnwrittenBytes& bytes, const auto& side) {
        const std::span all = bytes.flagsFrom(reinterpret_cast<uintptr_t>(side.start));
        const size_t at = std::min(slice * side.slicePitch + row * side.rowPitch, all.size());
        return all.subspan(at, std::min(region[0], all.size() - at));
      };
      const std::span flags = flagsOf(*to, target);
      const std::span given = from ? flagsOf(*from, source) : std::span<uint8_t>();
      const size_t known = std::min(flags.size(), given.size());
      for (size_t i = 0; i < known; ++i) flags[i] |= given[i];
      std::ranges::fill(flags.subspan(known), 1);
    }
}

void noteWritten(Pitched<std::byte> target, const Size3& region) { noteCopied(target, {}, region); }

}  // namespace weft
