// Answers __weft_is_local and __weft_is_private. Private memory is the given part of scratch, and
// any other pointer into scratch is local.
// Needs: item parameters, and every variable in its place.
#pragma once

#include <llvm/IR/Module.h>

namespace weft {

void lowerSpaceTests(llvm::Module& module, uint64_t privateBegin, uint64_t privateEnd);

}  // namespace weft
