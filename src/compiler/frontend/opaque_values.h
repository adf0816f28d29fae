// Clang accepts some uses of blocks, queues and events that its IR generator then crashes on, or
// turns into invalid IR. These functions mend those that OpenCL C allows, and refuse the others.
#pragma once

#include <clang/AST/DeclBase.h>
#include <llvm/IR/Module.h>

namespace weft {

// Before the generator sees the declaration.
void prepareOpaqueValues(clang::Decl& declaration);

// Afterwards: LLVM cannot compare values of a target's types.
void mendComparisons(llvm::Module& module);

}  // namespace weft
