#include "tools/command/output_file.h"

#include <cerrno>
#include <cstdio>
#include <system_error>

namespace weft {

void writeOutput(const std::string& path, std::string_view bytes) {
  std::FILE* file = path == "-" ? stdout : std::fopen(path.c_str(), "we");
  const bool isWritten = file && std::fwrite(bytes.data(), 1, bytes.size(), file) == bytes.size() &&
                         std::fflush(file) == 0;
  const int error = errno;
  if (file && file != stdout) std::fclose(file);
  if (!isWritten) throw std::system_error(error, std::generic_category(), "cannot write " + path);
}

}  // namespace weft
