// Compares a challenger with the best plan so far, from the times of slices that they take turns
// on.
#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <vector>

namespace weft {

// A plain value, so that a later process can go on with it.
struct Trial {
  enum class Verdict { open, challengerWins, challengerLoses };

  // Two slices for each plan.
  struct Round {
    float logRatio;  // Of the challenger's time for a unit of work to the other's.
    float weight;    // The quicker one's time, which no interruption has added to.
  };

  bool isChallengersTurn() const;
  bool isBetweenRounds() const;
  // Notes the slice whose turn it was. Returns the time that the challenger has lost, if this ends
  // a round.
  float record(float nanoseconds, float units);

  Verdict verdict() const;
  // The challenger's time over the other's. Needs a round.
  float ratio() const;

  uint32_t turns = 0;
  std::vector<Round> rounds;
  // Of the round under way, with the challenger second.
  std::array<float, 2> nanoseconds{};
  std::array<float, 2> units{};
  // For a unit of work, in any slice so far.
  float challengersLeastTime = INFINITY;
  float othersMostTime = 0;
};

}  // namespace weft
