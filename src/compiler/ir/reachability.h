// Finds the functions and variables that code can reach.
#pragma once

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/Module.h>

namespace weft {

using Globals = llvm::SetVector<llvm::GlobalValue*>;

// The kernels that the module defines, in order.
std::vector<llvm::Function*> kernelsOf(llvm::Module& module);

// What a function's body or a variable's initialiser names.
Globals globalsNamedBy(llvm::GlobalValue& user);

// Each global's own list is found once, however many kernels reach it.
class Reachability {
 public:
  // The result includes the roots.
  Globals from(Globals roots);

 private:
  llvm::DenseMap<llvm::GlobalValue*, Globals> named_;
};

// A function's name as the source spells it, without its parameters.
llvm::StringRef sourceName(const llvm::GlobalValue& global);

// Makes the function's whole name its source name, even if that is mangled, as the name of an entry
// point from C++ is.
void keepWholeName(llvm::Function& function);

}  // namespace weft
