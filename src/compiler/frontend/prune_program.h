// Drops what no kernel reaches, so that a fault there does not fail the build.
// Needs: the whole program, linked.  Leaves: no alias and no comdat.
#pragma once

#include <llvm/IR/Module.h>

namespace weft {

void pruneProgram(llvm::Module& module);

}  // namespace weft
