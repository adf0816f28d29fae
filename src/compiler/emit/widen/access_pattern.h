// Loads and stores items at constant distances as a few masked vectors and shuffles.
#pragma once

#include "compiler/emit/widen/access.h"

namespace weft {

// Returns the wide value of a load.
llvm::Value* accessInPattern(const Access& access);

}  // namespace weft
