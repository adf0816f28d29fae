// Releasing the application's references.
#include "runtime/objects/object.h"

#include "runtime/host_checks/quarantine.h"
#include "support/error.h"

namespace weft {

// If these were inline, GCC would take them for a mismatch with the two that follow.
void* Counted::operator new(size_t size) { return ::operator new(size); }

void* Counted::operator new(size_t size, std::align_val_t alignment) {
  return ::operator new(size, alignment);
}

void Counted::operator delete(void* block) {
  dispose(block, 0, [](void* old, size_t) { ::operator delete(old); });
}

void Counted::operator delete(void* block, std::align_val_t alignment) {
  dispose(block, static_cast<size_t>(alignment),
          [](void* old, size_t kept) { ::operator delete(old, std::align_val_t{kept}); });
}

void Counted::release(cl_int invalidCode) {
  uint64_t counts = counts_.load(std::memory_order_relaxed);
  do {
    require(counts >= applicationUnit, invalidCode,
            "the object has already been released as often as it was created and retained");
  } while (
      !counts_.compare_exchange_weak(counts, counts - applicationUnit, std::memory_order_acq_rel));
  if (checksHost() && counts < 2 * applicationUnit) [[unlikely]]
    noteLastRelease(this);
  if (counts == applicationUnit) delete this;
}

}  // namespace weft
