#include "os/files.h"

#include "support/windows/wide_text.h"

namespace weft {

std::FILE* openFile(const std::string& path, const std::string& mode) {
  return _wfopen(toUtf16(path).c_str(), toUtf16(mode + "bN").c_str());
}

}  // namespace weft
