#include "tools/offline/program_file.h"

#include <llvm/Support/Path.h>

#include "compiler/frontend/container.h"
#include "compiler/frontend/source_text.h"
#include "compiler/spirv/module.h"
#include "support/error.h"
#include "tools/cli/file_contents.h"

namespace weft {
namespace {

// Build options and #line escape the same two characters.
std::string inQuotes(llvm::StringRef text) {
  std::string result = "\"";
  for (const char c : text) {
    if (c == '"' || c == '\\') result += '\\';
    result += c;
  }
  return result + '"';
}

}  // namespace

SourceUnit readUnit(const std::string& path, const std::string& options) {
  const std::string bytes = readFile(path);
  require(!isContainer(bytes), CL_INVALID_VALUE, "{} is a program binary already", path);
  if (spirv::isModule(bytes)) return {bytes, options};
  const llvm::StringRef folder = llvm::sys::path::parent_path(path);
  return {fmt::format("#line 1 {}\n{}", inQuotes(path), decodeSource(bytes)),
          folder.empty() ? options : fmt::format("-I{} {}", inQuotes(folder), options)};
}

}  // namespace weft
