// Has each loop tell the driver now and then that it is still going.
#pragma once

#include <llvm/IR/Function.h>

namespace weft {

// Needs: the program's own calls inlined, and built-ins that are not yet linked.
void markLoops(llvm::Function& kernel);

// A packet may return without the lanes that are bound for a loop with no exit. So each such loop
// gets one, which it would take after 2^64 trips.  Needs: the checks added, and simplified code.
void openEndlessLoops(llvm::Function& kernel);

}  // namespace weft
