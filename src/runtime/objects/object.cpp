// Releasing the application's references.
#include "runtime/objects/object.h"

#include "support/error.h"

namespace weft {

void Counted::release(cl_int invalidCode) {
  uint64_t counts = counts_.load(std::memory_order_relaxed);
  do {
    require(counts >= applicationUnit, invalidCode,
            "the object has already been released as often as it was created and retained");
  } while (
      !counts_.compare_exchange_weak(counts, counts - applicationUnit, std::memory_order_acq_rel));
  if (counts == applicationUnit) delete this;
}

}  // namespace weft
