// Reads from a checked program what the runtime needs to know about it.
#pragma once

#include <llvm/IR/Module.h>

#include "compiler/portable_program.h"

namespace weft {

// Fills in everything but the bitcode.
void describeProgram(llvm::Module& module, PortableProgram& program);

}  // namespace weft
