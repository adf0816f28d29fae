// Accepts variables where GPU compilers do, and OpenCL C does not:
// - `local` and `constant` ones in any scope of any function, and `local` ones at program scope;
// - static and program-scope ones with no address space, which become `constant` or `global`.
// With generic pointers, parameters that are arrays become generic too.
#pragma once

#include <clang/AST/ASTConsumer.h>

#include <memory>

#include "compiler/frontend/allowances.h"

namespace weft {

// Goes before the program, and has Clang show each of its variables to the consumer below.
inline constexpr const char* laxDeclarationsPragma =
    "#pragma clang attribute weft.push(__attribute__((weft_declared)), apply_to = variable)\n";

std::unique_ptr<clang::ASTConsumer> acceptLaxDeclarations(const Allowances& allowances);

}  // namespace weft
