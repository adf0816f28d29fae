// Busy waiting, for waits too short to be worth a sleep.
#pragma once

#include <thread>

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

}  // namespace weft
