// An empty file for the driver to append to, in the user's program and in all its children.
#pragma once

#include <filesystem>

namespace weft {

class DriverLog {
 public:
  // Puts the file's path in an environment variable.
  explicit DriverLog(const char* variable);
  DriverLog(const DriverLog&) = delete;
  ~DriverLog();

  std::string path() const { return path_.string(); }

 private:
  std::filesystem::path path_;
};

}  // namespace weft
