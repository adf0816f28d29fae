// What follows a conditional barrier belongs to the regions on both sides of it, so a chain of them
// would grow with its square. One more barrier, where the group is together anyway, ends that.
// Needs: normalised control flow, and every barrier in the kernel itself.
#pragma once

#include <llvm/IR/Function.h>

namespace weft {

struct SharedCode {
  // The blocks that get such a barrier at their start.
  llvm::SmallVector<llvm::BasicBlock*> cuts;
  // Even with those, some code would be copied into dozens of regions.
  bool isExcessive = false;
};

SharedCode findSharedCode(llvm::Function& kernel);

}  // namespace weft
