// Makes widened code stop after each stretch of its loops over global memory, so that the other
// packets of a strip can catch up.
// Needs: no variable in memory but the arrays of lanes that single instructions use.
#pragma once

#include "compiler/emit/regions/make_resumable.h"

namespace weft {

// The function is null if there is no such loop.
Resumable cutLoops(llvm::Function& widened, unsigned trips);

}  // namespace weft
