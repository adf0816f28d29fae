// Turns images, samplers and events, which Clang gives target("spirv.*") types, into pointers.
// Needs: the built-ins are linked.  Leaves: no target type; functions may be new, of the same name.
#pragma once

#include <llvm/IR/Module.h>

namespace weft {

void lowerOpaqueTypes(llvm::Module& module);

}  // namespace weft
