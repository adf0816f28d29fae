// What an attempt to compile accepts beyond what Clang does by itself. The first attempt has none
// of it, so a valid program keeps its meaning and its speed. Each later one adds what the errors of
// the one before ask for. docs/building-programs.md lists the forms.
#pragma once

#include <set>
#include <string>

namespace weft {

struct Allowances {
  bool operator==(const Allowances&) const = default;
  bool changesDeclarations() const { return variablesAnywhere || genericPointers; }

  bool rareBuiltins = false;  // See rare_builtins.h.
  // The rest is not OpenCL C, but the compilers of GPUs accept it.
  bool variablesAnywhere = false;       // See lax_declarations.h.
  bool genericPointers = false;         // A pointer with no address space may point to any memory.
  bool halves = false;                  // As if cl_khr_fp16 were enabled.
  std::set<std::string> mixedBuiltins;  // See mixed_arguments.h.
};

}  // namespace weft
