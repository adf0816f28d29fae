// How a core runs a stretch of code, again and again: the body of a loop, or that of a packet.
#pragma once

#include "compiler/plan/operation_costs.h"

namespace weft {

struct TimedStep {
  const llvm::Instruction* instruction;
  float frequency;
  Cost cost;
};

// With no waiting for results.
float busyCycles(llvm::ArrayRef<TimedStep> steps, bool isScalar);

// What the lack of registers adds, when `standing` of them are taken throughout.
float spillCycles(llvm::ArrayRef<TimedStep> steps, float standing, const OperationCosts& costs);

// From one pass to the next, with waiting. `isCarried` if a pass needs the results of the last.
float cyclesInOrder(llvm::ArrayRef<TimedStep> steps, float busy, bool isCarried, float window);

}  // namespace weft
