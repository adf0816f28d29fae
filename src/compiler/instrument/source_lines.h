// Finds the text that a line number of the debug information stands for.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <map>

namespace weft {

using SourceLines = std::map<unsigned, llvm::StringRef>;

// The lines of `text` that belong to `file`, by number. The source that is embedded for a file is
// all the text around it, in which #line may renumber and rename.
SourceLines linesOf(llvm::StringRef text, llvm::StringRef file);

}  // namespace weft
