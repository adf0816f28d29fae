#include "tools/command/system.h"

#include <unistd.h>

#include <cstdlib>
#include <cstring>

namespace weft {

std::vector<std::string> wordsOfCommandLine(int argc, char** argv) {
  return {argv + 1, argv + argc};
}

std::filesystem::path pathOfCommand() { return std::filesystem::canonical("/proc/self/exe"); }

std::filesystem::path createTemporaryFolder() {
  std::string folder = absolute(std::filesystem::temp_directory_path() / "weft-XXXXXX");
  if (!mkdtemp(folder.data()))
    throw std::system_error(errno, std::generic_category(), "cannot create " + folder);
  return folder;
}

std::optional<std::string> obstacleToWriting(const std::filesystem::path& folder) {
  if (access(folder.c_str(), W_OK | X_OK) == 0) return std::nullopt;
  return std::strerror(errno);
}

void setVariable(const char* name, const std::optional<std::string>& value) {
  if (value)
    setenv(name, value->c_str(), /*overwrite=*/1);
  else
    unsetenv(name);
}

std::vector<std::string> namesOfVariables() {
  std::vector<std::string> names;
  for (char** entry = environ; *entry; ++entry)
    names.emplace_back(*entry, std::strcspn(*entry, "="));
  return names;
}

std::span<const Subcommand* const> subcommandsOfSystem() { return {}; }

const SystemTerms systemTerms = {
    .loader = "libOpenCL.so.1",
    .howToGetLoader = "Install one, such as Debian's ocl-icd-libopencl1.",
    .howToTraceLoader = "OCL_ICD_DEBUG=7 shows its search.",
    .howToAvoidOthers = "`weft run` loads none of them.",
    .noCacheFolder = "XDG_CACHE_HOME and HOME name no folder",
};

}  // namespace weft
