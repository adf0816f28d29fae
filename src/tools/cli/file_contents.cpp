#include "tools/cli/file_contents.h"

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <system_error>

#include "os/files.h"
#include "support/error.h"

namespace weft {

std::string readFile(const std::string& path) {
  std::ifstream file(std::filesystem::path(path), std::ios::binary);
  std::string bytes;
  for (char block[65536]; file.read(block, sizeof(block)).gcount() > 0;)
    bytes.append(block, file.gcount());
  if (!file.eof()) fail(CL_INVALID_VALUE, "{}: {}", path, std::generic_category().message(errno));
  return bytes;
}

void writeOutput(const std::string& path, std::string_view bytes) {
  std::FILE* file = path == "-" ? stdout : openFile(path, "w");
  const bool isWritten = file && std::fwrite(bytes.data(), 1, bytes.size(), file) == bytes.size() &&
                         std::fflush(file) == 0;
  const int error = errno;
  if (file && file != stdout) std::fclose(file);
  if (!isWritten) throw std::system_error(error, std::generic_category(), "cannot write " + path);
}

}  // namespace weft
