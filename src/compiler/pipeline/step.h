// Runs one step of a stage, and in tests holds it to its contract.
#pragma once

#include <functional>

#include "compiler/ir/properties.h"

namespace weft {

struct Step {
  const char* name;
  Properties needs = 0;
  Properties leaves = 0;
  // Otherwise it has nothing to do for this kernel or plan.
  bool applies = true;
};

struct StepRunner {
  using Work = llvm::function_ref<void()>;

  // Fails with CL_OUT_OF_RESOURCES and the step's name if a check does.
  void operator()(const Step& step, Work work) const;

  const llvm::Module& module;
  // Checks what each step needs before it, and after it what it leaves and that the IR is valid.
  bool verifies;
  // A tool may leave steps out. This is asked once about each, even one that does not apply.
  std::function<bool(const Step&)> isWanted{};
  // If set, it runs each step's work, so that a tool can time that without the checks.
  std::function<void(const Step&, Work)> wrapper{};
};

}  // namespace weft
