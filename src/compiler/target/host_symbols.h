// The functions of the process that any generated code may call.
#pragma once

#include <string_view>

namespace weft {

// One of SLEEF's functions, or one that LLVM's backend calls in place of an instruction that the
// processor lacks. Null for any other name.
void* hostSymbol(std::string_view name);

}  // namespace weft
