// A kernel's statements as one list with jumps, so that a work-item's place in it is a number.
#pragma once

#include "random/tree.h"

namespace weft::random {

struct Step {
  enum class Kind {
    perform,     // `statement`, which has no blocks and does not jump within its function
    advance,     // the counter of the loop `statement`
    jump,        // to targets[0]
    jumpUnless,  // the condition of `statement` holds
    dispatch,    // to one of `targets`, by the cases of `statement`
    end,         // of a function
  };

  Kind kind;
  const Statement* statement = nullptr;
  std::vector<size_t> targets;
};

struct FlatCode {
  // Throws Undefined if a jump has no target.
  explicit FlatCode(const Kernel& kernel);

  std::vector<Step> steps;
  // For each function: its first step, and the variables that it uses.
  std::vector<size_t> entries;
  std::vector<std::set<VariableId>> variables;
};

}  // namespace weft::random
