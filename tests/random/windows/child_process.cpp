#include "random/child_process.h"

namespace weft::random {

Verdict inChildProcess(const std::function<Verdict()>& work) { return work(); }

// ctest's own limit serves.
void limitTime(unsigned) {}

std::shared_ptr<void> bytesSharedWithChildren(size_t count) {
  return {operator new(count), [](void* start) { operator delete(start); }};
}

}  // namespace weft::random
