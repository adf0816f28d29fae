// A loop from `x - r` to `x + r` makes the same number of trips in every lane, although its test
// compares two values that differ between lanes. This gives such a loop a count of its own.
// Needs: normalised control flow, and item parameters.
#pragma once

#include <llvm/IR/Function.h>

namespace weft {

void countTrips(llvm::Function& kernel);

}  // namespace weft
