#include "runtime/checks/shadow.h"

#include <cstring>

#include "os/cpu_topology.h"
#include "os/fork_delay.h"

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
  return chunks_[key];
}

void* Shadow::zeroedPlane(size_t bytes) {
  if (planes_.size() * planeBytes > cpuTopology().memoryBytes / 2) throw std::bad_alloc();
  void*& plane = planes_.emplace_back();
  if (const std::scoped_lock lock(spares().mutex); spares().count != 0)
    plane = spares().planes[--spares().count];
  if (!plane) plane = ::operator new(planeBytes);
  return std::memset(plane, 0, bytes);
}

}  // namespace weft
