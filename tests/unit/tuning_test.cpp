// The tuner's decisions, on made-up times.
#include "compiler/variants/tuning.h"

#include <gtest/gtest.h>

#include <functional>
#include <random>

#include "compiler/serialize.h"

namespace weft {
namespace {

using Verdict = Trial::Verdict;

// `work` gives the time of each slice under the best plan so far.
Trial trialOf(float challengersRatio, const std::function<float(unsigned turn)>& work) {
  Trial trial;
  while (!trial.isBetweenRounds() || trial.verdict() == Verdict::open)
    trial.record(work(trial.turns) * (trial.isChallengersTurn() ? challengersRatio : 1), 100);
  return trial;
}

TEST(Trial, IsSoonDecidedByALargeDifference) {
  const auto even = [](unsigned) { return 1000.0F; };
  EXPECT_EQ(trialOf(0.3, even).verdict(), Verdict::challengerWins);
  EXPECT_EQ(trialOf(4, even).verdict(), Verdict::challengerLoses);
  EXPECT_EQ(trialOf(4, even).turns, 12);
  EXPECT_EQ(trialOf(9, even).turns, 4);
  EXPECT_NEAR(trialOf(4, even).ratio(), 4, 1e-3);
}

TEST(Trial, KeepsThePlanInUseOnATie) {
  EXPECT_EQ(trialOf(1, [](unsigned) { return 1000.0F; }).verdict(), Verdict::challengerLoses);
}

TEST(Trial, IsNotMisledByWorkThatRisesOrAlternates) {
  const auto rising = [](unsigned turn) { return 1000.0F * (1 + turn); };
  const auto alternating = [](unsigned turn) { return turn % 2 ? 9000.0F : 1000.0F; };
  for (const auto work : {+rising, +alternating}) {
    EXPECT_EQ(trialOf(0.9, work).verdict(), Verdict::challengerWins);
    EXPECT_EQ(trialOf(1.1, work).verdict(), Verdict::challengerLoses);
  }
}

// One slice in twenty is interrupted for ten times its length.
TEST(Trial, NearlyAlwaysSeesThroughNoise) {
  std::mt19937 random(1);
  const auto noisy = [&](unsigned) {
    return 1000.0F + random() % 200 + (random() % 20 == 0 ? 10'000 : 0);
  };
  int mistakes = 0;
  for (int attempt = 0; attempt < 200; ++attempt) {
    mistakes += trialOf(0.85, noisy).verdict() != Verdict::challengerWins;
    mistakes += trialOf(1.15, noisy).verdict() != Verdict::challengerLoses;
  }
  EXPECT_LE(mistakes, 4);
}

constexpr float compileTime = 20e6;
constexpr float launchTime = 1e5;

// Runs launches on one thread, as the driver would, until the search has ended. Returns the most
// that it had cost, as a share of the kernel's time, when a compilation began.
double search(Tuning& tuning, const std::vector<float>& runTimes) {
  tuning.candidates.assign(runTimes.size(), {{}, compileTime, 1});
  double share = 0;
  for (uint32_t compiled = 0; !tuning.isSettled();) {
    if (compiled < tuning.challenger && tuning.timeUntilCompilation(1) <= 0) {
      share = std::max(share, tuning.spent / tuning.earned);
      tuning.spent += tuning.compileCost(1);
      compiled = tuning.challenger;
    }
    const bool isTrial = compiled == tuning.challenger && tuning.affordsTrial(launchTime);
    const bool isChallenger = isTrial && tuning.trial.isChallengersTurn();
    const float time = launchTime * runTimes[isChallenger ? tuning.challenger : tuning.best];
    tuning.earned += time;
    if (isTrial) tuning.record(time, 1);
    // Another process goes on from here.
    tuning = *deserialize<Tuning>(serialize(tuning));
  }
  return share;
}

TEST(Tuning, FindsTheBestPlanForATenthOfTheTime) {
  Tuning tuning;
  EXPECT_LE(search(tuning, {1, 3, 0.8, 0.9, 0.5, 8}), 0.1);
  EXPECT_EQ(tuning.best, 4);
  EXPECT_NEAR(tuning.candidates[4].runTime, 0.5, 1e-3);
  EXPECT_NEAR(tuning.candidates[5].runTime, 8, 1e-2);
  EXPECT_LE(tuning.spent, 0.12 * tuning.earned);
}

TEST(Tuning, CompilesNothingForAKernelThatHasNotEarnedIt) {
  Tuning tuning = {.candidates = std::vector<Tuning::Candidate>(2, {{}, compileTime}),
                   .earned = 4 * compileTime};
  EXPECT_GT(tuning.timeUntilCompilation(1), 0);
  tuning.earned = 6 * compileTime;
  EXPECT_LE(tuning.timeUntilCompilation(1), 0);
}

TEST(Tuning, RefusesAStoredValueThatPointsPastItsPlans) {
  const std::vector<Tuning::Candidate> two(2);
  EXPECT_TRUE((Tuning{.candidates = two, .best = 1, .challenger = 2}.isSound()));
  EXPECT_FALSE((Tuning{.candidates = two, .best = 2, .challenger = 3}.isSound()));
  EXPECT_FALSE(Tuning().isSound());
}

}  // namespace
}  // namespace weft
