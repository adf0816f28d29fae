#include "os/folders.h"

#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <filesystem>

#include "support/system.h"

namespace weft {
namespace {

// The specification of XDG_CACHE_HOME has a relative path ignored.
std::optional<std::string> absolutePathIn(const char* variable) {
  const std::optional<std::string> path = environmentVariable(variable);
  return path && path->starts_with('/') ? path : std::nullopt;
}

bool exists(const std::string& path) { return access(path.c_str(), F_OK) == 0; }

}  // namespace

std::optional<std::string> userCachesFolder() {
  if (auto caches = absolutePathIn("XDG_CACHE_HOME")) return caches;
  if (const auto home = absolutePathIn("HOME"); home && exists(*home)) return *home + "/.cache";
  return std::nullopt;
}

std::string sharedTemporaryPath(const std::string& name) { return "/tmp/" + name; }

// Under sudo, a folder of root's in another user's home would lock that user out.
void createPrivateFolder(const std::string& path) {
  if (exists(path)) return;
  const std::string parent = std::filesystem::path(path).parent_path();
  if (parent != path) createPrivateFolder(parent);
  struct stat status{};
  if (stat(parent.c_str(), &status) == 0 && (geteuid() != 0 || status.st_uid == 0))
    mkdir(path.c_str(), S_IRWXU);
}

uint64_t largestFileBytes() {
  rlimit limit{};
  return getrlimit(RLIMIT_FSIZE, &limit) == 0 ? limit.rlim_cur : 0;
}

}  // namespace weft
