// A loop that branches on whether two computed words are equal is most likely a search, which
// seldom finds. This says so in the branch's weights, for the cost model and the backend.
#pragma once

#include <llvm/IR/Function.h>

namespace weft {

void weighSearches(llvm::Function& function);

}  // namespace weft
