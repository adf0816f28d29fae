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

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

}  // namespace weft
