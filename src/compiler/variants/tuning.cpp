#include "compiler/variants/tuning.h"

#include <algorithm>
#include <tuple>

namespace weft {
namespace {

// Of the kernel's time, what exploring may cost in the long run.
constexpr double exploringShare = 0.1;

}  // namespace

bool Tuning::isAheadOf(const Tuning& other) const {
  return std::tie(challenger, earned) > std::tie(other.challenger, other.earned);
}

// It takes one of the threads away, and some of the caches and the memory's bandwidth.
float Tuning::compileCost(unsigned threads) const {
  constexpr unsigned mostSharers = 4;
  return candidates[challenger].compileTime / std::min(threads, mostSharers);
}

// Half of the cost may be borrowed, so the first comes after five times its own time.
double Tuning::timeUntilCompilation(unsigned threads) const {
  return (spent + compileCost(threads) / 2) / exploringShare - earned;
}

// Code that has been paid for gains nothing until it is tried, so a trial may borrow too. A round
// risks the challenger's two slices taking twice as long.
bool Tuning::affordsTrial(float sliceTime) const {
  return !trial.isBetweenRounds() || spent + 2 * sliceTime <= 2.5 * exploringShare * earned;
}

bool Tuning::record(float nanoseconds, float units) {
  spent += trial.record(nanoseconds, units);
  const Trial::Verdict verdict = trial.isBetweenRounds() ? trial.verdict() : Trial::Verdict::open;
  if (verdict == Trial::Verdict::open) return false;
  candidates[challenger].runTime = candidates[best].runTime * trial.ratio();
  if (verdict == Trial::Verdict::challengerWins) best = challenger;
  dropChallenger();
  return true;
}

void Tuning::dropChallenger() {
  trial = {};
  ++challenger;
}

}  // namespace weft
