// Opening an ordinary file.
#pragma once

#include <cstdio>
#include <string>

namespace weft {

// As fopen, but the bytes pass unchanged, a child process does not inherit it, and on Windows the
// path is in UTF-8.
std::FILE* openFile(const std::string& path, const std::string& mode);

}  // namespace weft
