#include "tools/cli/file_contents.h"

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <system_error>

#include "os/files.h"
#include "support/error.h"
#include "support/standard_streams.h"

namespace weft {
namespace {

// After a failure, errno has the cause.
bool writeFile(const std::string& path, std::string_view bytes) {
  std::FILE* file = openFile(path, "w");
  if (!file) return false;
  const bool isWritten = std::fwrite(bytes.data(), 1, bytes.size(), file) == bytes.size();
  return std::fclose(file) == 0 && isWritten;
}

}  // namespace

std::string readFile(const std::string& path) {
  std::ifstream file(std::filesystem::path(path), std::ios::binary);
  std::string bytes;
  for (char block[65536]; file.read(block, sizeof(block)).gcount() > 0;)
    bytes.append(block, file.gcount());
  if (!file.eof()) fail(CL_INVALID_VALUE, "{}: {}", path, std::generic_category().message(errno));
  return bytes;
}

void writeOutput(const std::string& path, std::string_view bytes) {
  const bool isWritten = path == "-"
                             ? writeTo(StandardStream::output, bytes) && flushStandardOutput()
                             : writeFile(path, bytes);
  if (!isWritten) throw std::system_error(errno, std::generic_category(), "cannot write " + path);
}

}  // namespace weft
