#include "runtime/checks/shadow.h"

#include <algorithm>
#include <cstring>

#include "os/cpu_topology.h"
#include "os/fork_delay.h"
#include "support/sanitizers.h"

#if WEFT_HAS_TSAN
// NOLINTNEXTLINE(readability-identifier-naming): the sanitizer's name.
extern "C" void AnnotateBenignRaceSized(const char* file, int line, const volatile void* begin,
                                        size_t bytes, const char* reason);
#endif

namespace weft {
namespace {

constexpr size_t planeBytes = sizeof(ShadowChunk::Pairs);

// Planes pass from launch to launch: the faults of new pages would take longer than the checks.
struct Spares {
  static constexpr size_t most = (size_t{256} << 20) / planeBytes;

  BriefMutex mutex;
  std::array<void*, most> planes;
  size_t count = 0;
};

Spares& spares() {
  static Spares& all = *new Spares;
  return all;
}

}  // namespace

Shadow::~Shadow() {
  const std::scoped_lock lock(spares().mutex);
  for (void* plane : planes_)
    if (spares().count < Spares::most)
      spares().planes[spares().count++] = plane;
    else
      ::operator delete(plane);
}

ShadowChunk& Shadow::chunk(uintptr_t key) {
  const std::scoped_lock lock(mutex_);
  sizes_ |= key % 4;
  return chunks_[key];
}

template <class Plane>
std::pair<uintptr_t, uintptr_t> Shadow::spanOf(std::atomic<Plane*> ShadowChunk::* plane,
                                               std::span<const std::byte> area) const {
  const auto areaBegin = reinterpret_cast<uintptr_t>(area.data());
  uintptr_t lowest = UINTPTR_MAX;
  uintptr_t highest = 0;
  for (const auto& [key, chunk] : chunks_) {
    const Plane* cells = (chunk.*plane).load();
    if (!cells) continue;
    const size_t step = key % 4 == wordKey ? 4 : 1;
    const uintptr_t base = key / 4 * ShadowChunk::cellCount * step;
    const uintptr_t begin = std::max(base, (areaBegin + step - 1) / step * step);
    const uintptr_t end =
        std::min(base + ShadowChunk::cellCount * step, (areaBegin + area.size()) / step * step);
    const auto isTraced = [&](uintptr_t at) {
      return !cells->latest[(at - base) >> (step / 2)].isEmpty();
    };
    for (uintptr_t at = begin; at < std::min(end, lowest); at += step)
      if (isTraced(at)) lowest = at;
    for (uintptr_t at = end; at > std::max(begin, highest + 1); at -= step)
      if (isTraced(at - step)) highest = at - 1;
  }
  return {lowest, highest};
}

template std::pair<uintptr_t, uintptr_t> Shadow::spanOf(
    std::atomic<ShadowChunk::Writes*> ShadowChunk::*, std::span<const std::byte>) const;
template std::pair<uintptr_t, uintptr_t> Shadow::spanOf(
    std::atomic<ShadowChunk::Pairs*> ShadowChunk::*, std::span<const std::byte>) const;

void* Shadow::zeroedPlane(size_t bytes) {
  if (planes_.size() * planeBytes > cpuTopology().memoryBytes / 2) throw std::bad_alloc();
  void*& plane = planes_.emplace_back();
  if (const std::scoped_lock lock(spares().mutex); spares().count != 0)
    plane = spares().planes[--spares().count];
  if (!plane) plane = ::operator new(planeBytes);
#if WEFT_HAS_TSAN
  AnnotateBenignRaceSized(__FILE__, __LINE__, plane, planeBytes, "threads share traces");
#endif
  return std::memset(plane, 0, bytes);
}

}  // namespace weft
