// Busy waiting, for waits too short to be worth a sleep.
#pragma once

#include <chrono>
#include <thread>

#include "exec/function_ref.h"
#include "support/processor.h"

namespace weft {

class Spin {
 public:
  // Yields now and then, since the awaited thread may be waiting for this very CPU.
  void pause() {
    if (++rounds_ % roundsPerYield == 0)
      std::this_thread::yield();
    else
      processor::relax();
  }

 private:
  static constexpr unsigned roundsPerYield = 128;
  unsigned rounds_ = 0;
};

// False if `limit` has passed first.
inline bool spinUntil(FunctionRef<bool()> isDone, std::chrono::nanoseconds limit) {
  const auto end = std::chrono::steady_clock::now() + limit;
  for (Spin spin; !isDone(); spin.pause())
    if (std::chrono::steady_clock::now() > end) return false;
  return true;
}

}  // namespace weft
