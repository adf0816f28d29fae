// Takes back what Clang promises LLVM but a kernel does not keep to, before anything relies on it.
#pragma once

#include <llvm/IR/Module.h>

namespace weft {

// Integer division by zero, and of the least value by -1, gives some value in OpenCL. In LLVM it is
// undefined, and on the host it traps.
void guardDivisions(llvm::Module& module);

// Gives a value to what is poison in LLVM, but only unspecified in OpenCL or harmless on a GPU:
// a conversion, a shift or a vector's index that is out of range, and a bool that is not 0 or 1.
void defineUnspecifiedValues(llvm::Module& module);

// `restrict` speaks of one work-item's accesses, but across a barrier or a wait others write there
// too.
void dropRestrict(llvm::Module& module);

// A pointer from the host may be aligned only as its components are. The backend would pick
// instructions that trap unless a whole vector is aligned.
void relaxAlignment(llvm::Module& module);

}  // namespace weft
