// Lets a program use the name of a built-in for a variable, a function, a kernel or an overload.
#pragma once

#include <clang/AST/ASTConsumer.h>
#include <clang/AST/Decl.h>
#include <clang/Basic/LangOptions.h>

#include <memory>
#include <set>
#include <string>

namespace weft {

// The parser must be told that it may skip function bodies: it then asks the consumer before each.
// The built-ins named in `mixed` also take arguments of mixed types.
std::unique_ptr<clang::ASTConsumer> shareBuiltinNames(clang::LangOptions& language,
                                                      const std::set<std::string>& mixed);

// By an attribute in OpenCL C, and by default in C++.
bool isOverloadable(const clang::FunctionDecl& function);

}  // namespace weft
