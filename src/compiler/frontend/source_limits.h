// Ends a parse before the source can exhaust the stack or the memory. docs/limits.md has the
// limits.
#pragma once

#include <clang/AST/ASTConsumer.h>
#include <clang/Frontend/CompilerInstance.h>

namespace weft {

// Watches the compiler's preprocessor and types. The result must last for the whole parse.
std::unique_ptr<clang::ASTConsumer> enforceSourceLimits(clang::CompilerInstance& compiler);

}  // namespace weft
