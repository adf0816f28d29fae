// gdb shows source only from files, and a program's text and embedded headers come from none.
#pragma once

#include <span>
#include <string>
#include <vector>

namespace llvm {
class Module;
}  // namespace llvm

namespace weft {

struct SourceCopy {
  std::string folder;  // In /tmp, and named after the user and the text.
  std::string name;
  std::string text;
};

// Makes the debug information name copies of such texts. That of the program is program.cl.
std::vector<SourceCopy> referToSourceCopies(llvm::Module& module);

// Does nothing unless a debugger is attached, since nobody removes the files.
void writeSourceCopies(std::span<const SourceCopy> copies);

}  // namespace weft
