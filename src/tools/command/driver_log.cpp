#include "tools/command/driver_log.h"

#include <cstdlib>
#include <fstream>

namespace weft {

// The file has a folder of its own, so that a child which outlives the command cannot make it anew.
DriverLog::DriverLog(const char* variable) {
  std::string folder = absolute(std::filesystem::temp_directory_path() / "weft-XXXXXX");
  if (!mkdtemp(folder.data()))
    throw std::system_error(errno, std::generic_category(), "cannot create " + folder);
  path_ = std::filesystem::path(folder) / "log";
  std::ofstream(path_).close();
  permissions(path_, std::filesystem::perms::owner_read | std::filesystem::perms::owner_write);
  setenv(variable, path_.c_str(), 1);
}

DriverLog::~DriverLog() {
  std::error_code ignored;
  remove_all(path_.parent_path(), ignored);
}

}  // namespace weft
