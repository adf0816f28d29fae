// Runs the user's program with Weft as its only OpenCL platform.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace weft {

// Both stop with exitBadUsage, exitCannotRun or exitNotFound. The second returns the program's exit
// code, or exitBySignal plus the signal that ended it.
[[noreturn]] void becomeProgram(std::vector<std::string> words);
int runProgram(std::vector<std::string> words);

// An empty file for the driver to append to, in the program and in all its children.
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
