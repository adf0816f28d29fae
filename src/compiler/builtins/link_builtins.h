// Defines the built-in functions that a module calls, from the embedded library.
// Leaves: each one an internal function. Only intrinsics, primitives and the work-item functions
// are still undefined.
#pragma once

#include <llvm/IR/Module.h>

namespace weft {

// Throws an Error that names the function if one cannot be provided.
void linkBuiltins(llvm::Module& module);

// Whether linkBuiltins accepts a declaration with this (mangled) name: it is in the library, or is
// an intrinsic, a primitive or a work-item function. Loads no bitcode.
bool canProvideBuiltin(llvm::StringRef name);

}  // namespace weft
