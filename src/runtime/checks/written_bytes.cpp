#include "runtime/checks/written_bytes.h"

#include <cstring>

#include "runtime/checks/lane_blocks.h"

namespace weft {
namespace {

// Returns which elements were unwritten. A write leaves those of `kept` so.
uint64_t noteElements(const CheckSite& site, std::span<uint8_t> flags, uint64_t kept) {
  const size_t step = site.elementBytes != 0 ? site.elementBytes : flags.size();
  uint64_t unwritten = 0;
  uint64_t bit = 1;
  for (size_t at = 0; at < flags.size(); at += step, bit <<= 1) {
    const std::span element = flags.subspan(at, step);
    if (element[0] == 0 && std::ranges::count(element, 1) == 0) unwritten |= bit;
    // Atomics of other threads may be looking at the same flags.
    if (site.writes() && ((kept & bit) || std::ranges::count(element, 0) != 0))
      std::ranges::fill(element, (kept & bit) == 0);
  }
  return unwritten;
}

// `begin` is the address that `flags` start at.
[[gnu::noinline]] void noteEach(const AccessedLanes& lanes, LaneSet chosen, uintptr_t begin,
                                std::span<uint8_t> flags) {
  const uint64_t keepable = lanes.memory == MemoryKind::local ? UINT64_MAX : 0;
  chosen.forEach([&](size_t lane) {
    const uint64_t at = lanes.at(CheckLanes::address, lane) - begin;
    uint64_t& unwritten = lanes.at(CheckLanes::unwritten, lane);
    const bool isInside = at <= flags.size() && lanes.bytes <= flags.size() - at;
    unwritten =
        isInside ? noteElements(*lanes.site, flags.subspan(at, lanes.bytes), unwritten & keepable)
                 : 0;
  });
}

// The usual cases, for `count` lanes that lie side by side: they write values, or find them.
// Gives false for any other.
template <size_t bytes, size_t count, bool isPlainWrite>
[[gnu::always_inline]] inline bool noteIfUsual(const uint64_t* unwritten, uint64_t at,
                                               std::span<uint8_t> flags) {
  constexpr size_t size = count * bytes;
  if (flags.size() < size || at > flags.size() - size) return false;
  if (holdsInAny(loadWords<count>(unwritten) != 0)) return false;
  if (isPlainWrite) {
    std::memset(&flags[at], 1, size);
    return true;
  }
  constexpr auto allSet = [] {
    std::array<uint8_t, size> set;
    set.fill(1);
    return set;
  }();
  return std::memcmp(&flags[at], allSet.data(), size) == 0;
}

template <size_t bytes, bool isPlainWrite>
void noteOfSize(const AccessedLanes& lanes, uintptr_t begin, std::span<uint8_t> flags,
                CpuLevel level) {
  if (lanes.count == 1) {
    if (!noteIfUsual<bytes, 1, isPlainWrite>(&lanes.at(CheckLanes::unwritten, 0),
                                             lanes.at(CheckLanes::address, 0) - begin, flags))
      noteEach(lanes, lanes.active, begin, flags);
    return;
  }
  withWidestVectors(level, [&lanes, begin, flags]() __attribute__((always_inline)) {
    const uint64_t* addresses = &lanes.at(CheckLanes::address, 0);
    const uint64_t* unwritten = &lanes.at(CheckLanes::unwritten, 0);
    const LaneSet left = takeBlocks(lanes, CheckLanes::address, bytes, [&](size_t lane) {
      return noteIfUsual<bytes, blockLanes, isPlainWrite>(unwritten + lane, addresses[lane] - begin,
                                                          flags);
    });
    LaneSet unusual{};
    left.forEach([&](size_t lane) {
      if (!noteIfUsual<bytes, 1, isPlainWrite>(unwritten + lane, addresses[lane] - begin, flags))
        unusual.add(lane);
    });
    if (!unusual.isEmpty()) noteEach(lanes, unusual, begin, flags);
  });
}

}  // namespace

void WrittenBytes::startGroup() {
  for (Local& object : locals_)
    std::memset(object.paddedFlags.data() + scratchMargin, 0, object.bytes);
}

std::span<uint8_t> WrittenBytes::flagsOfLocal(uintptr_t address, size_t bytes) {
  auto found = std::ranges::find_if(
      locals_, [&](const Local& own) { return own.address == address && own.bytes == bytes; });
  if (found == locals_.end())
    found =
        locals_.insert(found, {address, bytes, std::vector<uint8_t>(bytes + 2 * scratchMargin)});
  return std::span(found->paddedFlags).subspan(scratchMargin, bytes);
}

void WrittenBytes::note(const AccessedLanes& lanes) {
  const size_t first = lanes.active.first();
  const uintptr_t address = lanes.at(CheckLanes::address, first);
  uintptr_t begin = address - lanes.at(CheckLanes::offset, first);
  std::span<uint8_t> flags;
  if (lanes.memory == MemoryKind::local) {
    flags = flagsOfLocal(begin, lanes.objectBytes);
  } else if (const UnwrittenBytes* buffer = memory_.unwrittenAround(address)) {
    begin = buffer->begin();
    flags = buffer->flagsFrom(begin);
  }
  // A read comes with no bits in the row, and nothing looks at those of a write.
  if (flags.empty()) return;
  withConstantSize(lanes.bytes, [&](auto bytes) {
    if constexpr (bytes == 0)
      noteEach(lanes, lanes.active, begin, flags);
    else if (lanes.site->action == CheckSite::Action::write)
      noteOfSize<bytes, true>(lanes, begin, flags, level_);
    else
      noteOfSize<bytes, false>(lanes, begin, flags, level_);
  });
}

}  // namespace weft
