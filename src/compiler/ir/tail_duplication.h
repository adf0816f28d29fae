// Undoes the merging of equal code at the ends of several paths.
#pragma once

#include <llvm/IR/Instruction.h>

namespace weft {

// Replaces the start of a block, up to and including `last`, with a copy on each path into it.
// Needs: a block that is no loop's header, and no convergent call in that part of it.
void copyIntoPredecessors(llvm::Instruction& last);

}  // namespace weft
