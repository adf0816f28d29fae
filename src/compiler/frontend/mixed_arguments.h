// Accepts calls such as min(int, uint) and sqrt(int), which fit several overloads of a built-in
// equally well. The arguments are converted to one type, as the operands of an operator are in C.
#pragma once

#include <clang/Sema/Lookup.h>

namespace weft {

// Each list of scalar types gets an overload of its own, a stand-in. Calls of a stand-in are later
// turned into calls of the built-in that it stands for. A list that is not ambiguous needs one too,
// since the other stand-ins would make it so.
class MixedArguments {
 public:
  // Returns the stand-ins for the overloads of one name, which the caller makes visible.
  std::vector<clang::FunctionDecl*> makeStandIns(const clang::LookupResult& overloads);
  void redirectCalls(clang::Sema& sema, clang::Decl& declaration) const;

 private:
  llvm::DenseMap<const clang::FunctionDecl*, clang::FunctionDecl*> builtins_;  // By stand-in.
};

}  // namespace weft
