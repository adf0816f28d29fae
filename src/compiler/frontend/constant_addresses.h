// Each kernel's code has a copy of the constant variables that it reads, and so has each of its
// plans. That shows only if an address gets from one work-item to another.
#pragma once

#include <llvm/IR/Module.h>

namespace weft {

// Whether the address of a constant variable may become a number, or be put in memory other than a
// private pointer variable. If so, the program's kernels have to share one copy.
bool mayExposeConstantAddresses(const llvm::Module& module);

}  // namespace weft
