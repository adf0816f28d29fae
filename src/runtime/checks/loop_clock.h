// Tells how long the thread's work-items have been in each loop.
#pragma once

#include <map>
#include <utility>

#include "os/timer.h"
#include "support/check_abi.h"
#include "support/settings.h"

namespace weft {

class LoopClock {
 public:
  // The time is the processor's, so that a debugger or a busy machine adds nothing.
  bool isOverdue(const CheckSite* loop, uint64_t trips, uint64_t interval) {
    Visit& visit = visits_[loop];
    // The lanes of a packet come one after another.
    if (std::exchange(visit.trips, trips) == trips && trips != interval) return false;
    // Most loops end soon after their first call, so that only starts a count.
    if (trips == interval) {
      visit.start = 0;
      return false;
    }
    const uint64_t now = threadNanoseconds();
    if (visit.start == 0) visit.start = now;
    return (now - visit.start) / 1'000'000 >= settings().checkTimeoutMilliseconds;
  }

 private:
  struct Visit {
    uint64_t trips = 0;
    uint64_t start = 0;
  };

  std::map<const CheckSite*, Visit> visits_;
};

}  // namespace weft
