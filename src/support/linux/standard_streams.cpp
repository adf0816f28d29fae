#include "support/standard_streams.h"

#include <cstdio>

namespace weft {

bool writeTo(StandardStream stream, std::string_view bytes) noexcept {
  std::FILE* file = stream == StandardStream::output ? stdout : stderr;
  return std::fwrite(bytes.data(), 1, bytes.size(), file) == bytes.size();
}

bool flushStandardOutput() noexcept { return std::fflush(stdout) == 0; }

}  // namespace weft
