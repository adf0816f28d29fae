// Finds which function of the embedded library serves a declaration, without loading any bitcode.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <optional>

#include "support/embedded_file.h"

namespace weft {

struct LibraryFunction {
  llvm::StringRef name;
  const EmbeddedFile* bitcode;
};

// Looks for the exact name, then for the same signature apart from address spaces and qualifiers,
// then for the scalar overload.
std::optional<LibraryFunction> findInLibrary(llvm::StringRef name);

}  // namespace weft
