// Keeping a thread on given CPUs for a while.
#pragma once

#include "os/cpu_mask.h"

namespace weft {

// Restores the thread's own mask when it ends.
class ScopedAffinity {
 public:
  explicit ScopedAffinity(const Cpus& cpus) : previous_(CpuMask::ofThisThread()) {
    const CpuMask wanted(cpus);
    if (previous_ && (wanted == *previous_ || !wanted.apply())) previous_.reset();
  }
  ScopedAffinity(const ScopedAffinity&) = delete;
  ScopedAffinity& operator=(const ScopedAffinity&) = delete;
  ~ScopedAffinity() {
    if (previous_) previous_->apply();
  }

 private:
  std::optional<CpuMask> previous_;  // Nothing if the mask has not changed.
};

}  // namespace weft
