// gdb and editors show source only from files, and a program's text and embedded headers come from
// none.
#pragma once

#include <span>
#include <string>
#include <vector>

namespace llvm {
class DIFile;
class Module;
}  // namespace llvm

namespace weft {

struct SourceCopy {
  std::string path() const { return folder + "/" + name; }
  // Returns whether it could.
  bool write() const;

  std::string folder;  // In /tmp, and named after the user and the text.
  std::string name;
  std::string text;
};

// The text of a source that is not on disk, and otherwise nothing.
std::string_view textNotOnDisk(const llvm::DIFile& file);

// `file` is the name that the compiler has for such a text. The program's own becomes program.cl.
SourceCopy sourceCopyOf(std::string_view file, std::string_view text);

// Makes the debug information name copies of such texts.
std::vector<SourceCopy> referToSourceCopies(llvm::Module& module);

// Does nothing unless a debugger is attached, since nobody removes the files.
void writeSourceCopies(std::span<const SourceCopy> copies);

}  // namespace weft
