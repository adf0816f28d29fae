#include "tools/command/driver_log.h"

#include <fstream>

#include "tools/command/system.h"

namespace weft {

// The file has a folder of its own, so that a child which outlives the command cannot make it anew.
DriverLog::DriverLog(const char* variable) : path_(createTemporaryFolder() / "log") {
  std::ofstream(path_).close();
  permissions(path_, std::filesystem::perms::owner_read | std::filesystem::perms::owner_write);
  setVariable(variable, path_.string());
}

DriverLog::~DriverLog() {
  std::error_code ignored;
  remove_all(path_.parent_path(), ignored);
}

}  // namespace weft
