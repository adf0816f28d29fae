// How far the search for a variant's best plan has come, and what it can afford next.
#pragma once

#include "compiler/kernel_plan.h"
#include "compiler/variants/trial.h"

namespace weft {

// A plain value, which the disk cache keeps. Times are in nanoseconds on the clock.
struct Tuning {
  struct Candidate {
    Plan plan;
    float compileTime;  // Measured for the first, and expected for the others.
    float runTime = 0;  // Over the first one's. Zero until it is known, or if it cannot be.
  };

  bool isSettled() const { return challenger >= candidates.size(); }
  // Whether it is a value that this code could have made.
  bool isSound() const { return best < challenger && challenger <= candidates.size(); }
  bool isAheadOf(const Tuning& other) const;

  // What the challenger's compilation costs a launch that runs on so many threads.
  float compileCost(unsigned threads) const;
  // How much longer the kernel must run before it has earned that.
  double timeUntilCompilation(unsigned threads) const;
  // Whether the trial may go on with slices of this length.
  bool affordsTrial(float sliceTime) const;

  // Notes a slice of the trial. Returns true if that has decided it.
  bool record(float nanoseconds, float units);
  // Goes on to the next challenger.
  void dropChallenger();

  std::vector<Candidate> candidates;  // In the order of trying them.
  uint32_t best = 0;
  uint32_t challenger = 1;
  double earned = 0;  // In the kernel, by all processes.
  double spent = 0;   // On compiling challengers, and on running the slower ones.
  Trial trial{};
};

}  // namespace weft
