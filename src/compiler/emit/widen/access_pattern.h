// Loads and stores items at constant distances as a few vectors and shuffles.
#pragma once

#include "compiler/emit/widen/access.h"

namespace weft {

// Returns the wide value of a load.
llvm::Value* accessInPattern(const Access& access);

// Every lane must be active. Reads no byte that no lane asks for, and so needs no mask.
llvm::Value* loadInChunks(const Access& access);

}  // namespace weft
