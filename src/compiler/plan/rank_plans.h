// Picks the few plans that are worth measuring against the model's choice.
#pragma once

#include <vector>

#include "compiler/kernel_plan.h"

namespace weft {

inline constexpr size_t mostProposedPlans = 8;

struct Rival {
  Plan plan;
  float cycles;
  bool isGuess = false;  // The cycles are those of a neighbour.
};

// `choice`, and then rivals by their chance of beating all before them. `choice` is among `rivals`.
std::vector<Plan> rankPlans(const Plan& choice, std::vector<Rival> rivals);

}  // namespace weft
