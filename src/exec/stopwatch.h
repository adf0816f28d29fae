// The time since a piece of work began.
#pragma once

#include <chrono>

namespace weft {

class Stopwatch {
 public:
  float nanoseconds() const {
    return std::chrono::duration<float, std::nano>(Clock::now() - start_).count();
  }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start_ = Clock::now();
};

}  // namespace weft
