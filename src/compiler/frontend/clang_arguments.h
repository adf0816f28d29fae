// Tells Clang about the device and the application's options.
#pragma once

#include "compiler/frontend/allowances.h"
#include "compiler/frontend/options.h"

namespace weft {

// As for `clang -cc1`.
std::vector<std::string> clangArguments(const CompileOptions& options);

// The directives that come before the source: the device's macros, the prelude, and then the
// application's macros, which can thus neither break the prelude nor be overruled by it.
std::string preamble(const CompileOptions& options, const Allowances& allowances = {});

}  // namespace weft
