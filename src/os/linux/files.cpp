#include "os/files.h"

namespace weft {

std::FILE* openFile(const std::string& path, const std::string& mode) {
  return std::fopen(path.c_str(), (mode + 'e').c_str());
}

}  // namespace weft
