// Variables of the whole module, and the names under which they and functions are linked.
#pragma once

#include "compiler/spirv/translation.h"

namespace weft::spirv {

llvm::GlobalVariable* lowerGlobalVariable(const Operation& operation);

// Gives `global` the name and linkage that the module asks for.
void applyLinkage(llvm::GlobalValue& global, const Operation& operation);

// Gives each function that reads a built-in variable a copy of its own, from the work-item
// functions. Needs: every function is lowered.
void fillBuiltInVariables(Translation& translation);

}  // namespace weft::spirv
