#include "tools/offline/file_contents.h"

#include <llvm/Support/MemoryBuffer.h>

#include <cerrno>
#include <cstdio>
#include <system_error>

#include "support/error.h"

namespace weft {

std::string readFile(const std::string& path) {
  const auto file = llvm::MemoryBuffer::getFile(path);
  if (!file) fail(CL_INVALID_VALUE, "{}: {}", path, file.getError().message());
  return (*file)->getBuffer().str();
}

void writeOutput(const std::string& path, std::string_view bytes) {
  std::FILE* file = path == "-" ? stdout : std::fopen(path.c_str(), "we");
  const bool isWritten = file && std::fwrite(bytes.data(), 1, bytes.size(), file) == bytes.size() &&
                         std::fflush(file) == 0;
  const int error = errno;
  if (file && file != stdout) std::fclose(file);
  if (!isWritten) throw std::system_error(error, std::generic_category(), "cannot write " + path);
}

}  // namespace weft
