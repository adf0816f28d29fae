// Writes a module as a PortableProgram holds it.
#pragma once

#include <llvm/IR/Module.h>

namespace weft {

std::string bitcodeOf(const llvm::Module& module);

}  // namespace weft
