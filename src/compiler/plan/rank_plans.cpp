#include "compiler/plan/rank_plans.h"

#include <algorithm>
#include <cmath>

namespace weft {

namespace {

// All of these are natural logarithms of ratios of time.

// How far the model tends to be off in comparing two plans, for each way in which they differ.
constexpr float errorForDoubling = 0.25;
constexpr float errorForRows = 0.15;
constexpr float errorForKind = 0.5;  // Scalar, in turns or a packet; split or not; the dimension.
constexpr float errorForForms = 0.06;
// A plan has to gain this much to matter.
constexpr float leastGain = 0.1;
// What a plan that was not judged is taken to lose against its neighbour.
constexpr float guessedLoss = 0.15;

// A rival that would need the model to be off by more than this many times its error is left out.
constexpr float mostErrors = 4.5;
// Scalar code compiles much sooner than a packet, so it is worth trying at worse odds.
constexpr float shareForScalar = 0.5;

float doublings(unsigned a, unsigned b) { return std::abs(std::log2(1.0F * a / b)); }

float errorBetween(const Plan& a, const Plan& b) {
  const bool isScalar = a.layout.lanes() == 1 || b.layout.lanes() == 1;
  const bool differsInKind = isScalar || a.interleavesLanes != b.interleavesLanes ||
                             a.splitsVectors != b.splitsVectors || a.dimensions != b.dimensions;
  return std::hypot(errorForDoubling * std::sqrt(doublings(a.layout.lanes(), b.layout.lanes())) +
                        errorForRows * doublings(a.layout.rows, b.layout.rows),
                    differsInKind ? errorForKind : 0,
                    a.isSingleForm != b.isSingleForm ? errorForForms : 0);
}

}  // namespace

// Plans that are alike share their errors, so each one that is taken lowers the chance of the like.
std::vector<Plan> rankPlans(const Plan& choice, std::vector<Rival> rivals) {
  const float chosenCycles = std::ranges::find(rivals, choice, &Rival::plan)->cycles;
  std::vector<Plan> ranked = {choice};
  const auto errorsNeeded = [&](const Rival& rival) {
    float error = INFINITY;
    for (const Plan& taken : ranked) error = std::min(error, errorBetween(rival.plan, taken));
    const float loss = std::log(rival.cycles / chosenCycles) + (rival.isGuess ? guessedLoss : 0);
    return (loss + leastGain) / error;
  };
  const auto priority = [&](const Rival& rival) {
    const bool isCheap =
        rival.plan.layout.lanes() == 1 && !rival.isGuess &&
        std::ranges::all_of(ranked, [](const Plan& taken) { return taken.layout.lanes() > 1; });
    return errorsNeeded(rival) * (isCheap ? shareForScalar : 1);
  };
  while (ranked.size() < mostProposedPlans) {
    std::erase_if(rivals, [&](const Rival& rival) { return rival.plan == ranked.back(); });
    const auto next = std::ranges::min_element(rivals, {}, priority);
    if (next == rivals.end() || errorsNeeded(*next) > mostErrors) break;
    ranked.push_back(next->plan);
  }
  return ranked;
}

}  // namespace weft
