#include "compiler/variants/trial.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <span>

namespace weft {
namespace {

constexpr unsigned turnsPerRound = 4;
constexpr size_t fewestRounds = 3;
constexpr size_t mostRounds = 64;
// One round is enough for a challenger whose every slice was so many times slower. More would cost.
constexpr float hopeless = 4;
// The rest are logarithms of ratios. A challenger must gain at least this to take over.
constexpr float leastGain = 0.015F;
// The fewest rounds are enough if all differ by this much.
constexpr float landslide = 0.7F;
// A round that lies further from the median was interrupted, and counts as lying this far. Among
// few rounds, the median itself may be such a one.
constexpr float furthestFromMedian = 0.3F;
constexpr size_t fewestForMedian = 8;

using Rounds = std::span<const Trial::Round>;

float totalWeight(Rounds rounds) {
  float total = 0;
  for (const Trial::Round& round : rounds) total += round.weight;
  return total;
}

float medianOf(Rounds rounds) {
  std::vector sorted(rounds.begin(), rounds.end());
  std::ranges::sort(sorted, {}, &Trial::Round::logRatio);
  float left = totalWeight(rounds) / 2;
  for (const Trial::Round& round : sorted) {
    left -= round.weight;
    if (left <= 0) return round.logRatio;
  }
  return sorted.back().logRatio;
}

struct Mean {
  float value = 0;
  float standardError = 0;
};

Mean meanOf(Rounds rounds) {
  const float median = medianOf(rounds);
  const float total = totalWeight(rounds);
  const auto valueOf = [&](const Trial::Round& round) {
    if (rounds.size() < fewestForMedian) return round.logRatio;
    return std::clamp(round.logRatio, median - furthestFromMedian, median + furthestFromMedian);
  };
  Mean mean;
  for (const Trial::Round& round : rounds) mean.value += round.weight / total * valueOf(round);
  for (const Trial::Round& round : rounds)
    mean.standardError =
        std::hypot(mean.standardError, round.weight / total * (valueOf(round) - mean.value));
  return mean;
}

}  // namespace

// The Thue-Morse sequence, ABBA BAAB and so on, is fair where work rises, falls or alternates.
bool Trial::isChallengersTurn() const { return std::popcount(turns) % 2 == 1; }

bool Trial::isBetweenRounds() const { return turns % turnsPerRound == 0; }

float Trial::record(float sliceNanoseconds, float sliceUnits) {
  nanoseconds[isChallengersTurn()] += std::max(sliceNanoseconds, 1.0F);
  units[isChallengersTurn()] += sliceUnits;
  if (isChallengersTurn())
    challengersLeastTime = std::min(challengersLeastTime, sliceNanoseconds / sliceUnits);
  else
    othersMostTime = std::max(othersMostTime, sliceNanoseconds / sliceUnits);
  ++turns;
  if (!isBetweenRounds()) return 0;
  const float own = nanoseconds[1];
  const float others = nanoseconds[0] / units[0] * units[1];
  rounds.push_back({std::log(own / others), std::min(own, others)});
  nanoseconds = units = {};
  return std::max(own - others, 0.0F);
}

Trial::Verdict Trial::verdict() const {
  const auto allExceed = [&](float sign) {
    return std::ranges::all_of(
        rounds, [&](const Round& round) { return sign * round.logRatio > landslide; });
  };
  if (!rounds.empty() && challengersLeastTime > hopeless * othersMostTime)
    return Verdict::challengerLoses;
  if (rounds.size() < fewestRounds) return Verdict::open;
  if (allExceed(-1)) return Verdict::challengerWins;
  if (allExceed(1)) return Verdict::challengerLoses;

  const Mean mean = meanOf(rounds);
  const bool isLast = rounds.size() >= mostRounds;
  // Few rounds understate their own spread, as in Student's distribution.
  const float doubt = mean.standardError * (isLast ? 1 : 2 + 12.0F / rounds.size());
  if (mean.value + doubt < -leastGain) return Verdict::challengerWins;
  return isLast || mean.value - doubt > -leastGain ? Verdict::challengerLoses : Verdict::open;
}

float Trial::ratio() const { return std::exp(meanOf(rounds).value); }

}  // namespace weft
