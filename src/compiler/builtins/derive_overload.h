// Makes the overloads that the library leaves out: other address spaces, and vector forms.
#pragma once

#include <llvm/IR/Function.h>

#include "compiler/builtins/signature.h"

namespace weft {

bool canDeriveOverload(const llvm::FunctionType& overload, const Signature& overloadSignature,
                       const llvm::FunctionType& source, const Signature& sourceSignature);

// Gives the empty function `overload` a body that does the work of `source`, the library's
// function. Returns false, with nothing changed, if their types cannot be reconciled.
bool deriveOverload(llvm::Function& overload, const Signature& overloadSignature,
                    llvm::Function& source, const Signature& sourceSignature);

}  // namespace weft
