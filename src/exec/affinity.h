// Keeping a thread on given CPUs for a while.
#pragma once

#include <sched.h>

#include <span>

namespace weft {

// Restores the thread's own mask when it ends. With no CPUs it does nothing.
class ScopedAffinity {
 public:
  explicit ScopedAffinity(std::span<const unsigned> cpus) {
    if (cpus.empty() || sched_getaffinity(0, sizeof previous_, &previous_) != 0) return;
    cpu_set_t wanted;
    CPU_ZERO(&wanted);
    for (const unsigned cpu : cpus) CPU_SET(cpu, &wanted);
    isChanged_ =
        !CPU_EQUAL(&wanted, &previous_) && sched_setaffinity(0, sizeof wanted, &wanted) == 0;
  }
  ScopedAffinity(const ScopedAffinity&) = delete;
  ScopedAffinity& operator=(const ScopedAffinity&) = delete;
  ~ScopedAffinity() {
    if (isChanged_) sched_setaffinity(0, sizeof previous_, &previous_);
  }

 private:
  cpu_set_t previous_;
  bool isChanged_ = false;
};

}  // namespace weft
