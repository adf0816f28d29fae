// Cuts a load or a store into units that lie apart in memory.
#pragma once

#include <llvm/IR/Instruction.h>

namespace weft {

// The first `unit` bytes go to `start`, and each further unit `distance` bytes after the last. May
// erase the access.
void spreadAccess(llvm::Instruction& access, llvm::Value* start, unsigned unit, uint64_t distance);

}  // namespace weft
