#include "runtime/checks/written_bytes.h"

#include <cstring>
#include <utility>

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

template <size_t size>
bool isAllWritten(std::span<const uint8_t> flags) {
  constexpr uint8_t written[] = {1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1};
  return size != 0 ? std::memcmp(flags.data(), written, size) == 0
                   : !std::memchr(flags.data(), 0, flags.size());
}

// `begin` is the address that `flags` start at. A size of zero stands for any.
template <size_t size>
void noteLanes(const AccessedLanes& lanes, uintptr_t begin, std::span<uint8_t> flags) {
  const size_t bytes = size != 0 ? size : lanes.bytes;
  const uint64_t* addresses = &lanes.at(CheckLanes::address, 0);
  uint64_t* unwritten = &lanes.at(CheckLanes::unwritten, 0);
  const CheckSite& site = *lanes.site;
  const bool isPlainWrite = site.action == CheckSite::Action::write;
  const uint64_t keepable = lanes.memory == MemoryKind::local ? UINT64_MAX : 0;
  const size_t places = bytes <= flags.size() ? flags.size() - bytes + 1 : 0;
  lanes.forEach([=, &site](size_t lane) {
    const uint64_t at = addresses[lane] - begin;
    const uint64_t kept = std::exchange(unwritten[lane], 0) & keepable;
    if (at >= places) return;
    if (isPlainWrite && kept == 0)
      std::memset(flags.data() + at, 1, bytes);
    else if (site.writes() || !isAllWritten<size>(flags.subspan(at, bytes)))
      unwritten[lane] = noteElements(site, flags.subspan(at, bytes), kept);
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
  const CheckedAccess first = lanes.accessOf(lanes.firstLane());
  uintptr_t begin = first.address - first.offset;
  std::span<uint8_t> flags;
  if (lanes.memory == MemoryKind::local) {
    flags = flagsOfLocal(begin, lanes.objectBytes);
  } else if (const UnwrittenBytes* buffer = memory_.unwrittenAround(first.address)) {
    begin = buffer->begin();
    flags = buffer->flagsFrom(begin);
  }
  uint64_t* unwritten = &lanes.at(CheckLanes::unwritten, 0);
  if (flags.empty()) return std::fill(unwritten, unwritten + lanes.count, 0);
  switch (lanes.bytes) {
    case 1: return noteLanes<1>(lanes, begin, flags);
    case 4: return noteLanes<4>(lanes, begin, flags);
    case 16: return noteLanes<16>(lanes, begin, flags);
    default: return noteLanes<0>(lanes, begin, flags);
  }
}

}  // namespace weft
