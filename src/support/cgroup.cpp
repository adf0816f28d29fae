#include "support/cgroup.h"

#include <fmt/core.h>

#include <algorithm>
#include <vector>

#include "support/sizes.h"
#include "support/system_file.h"

namespace weft {
namespace {

// The folders of this process's cgroup and its ancestors, any of which may set a limit. A line of
// the list is "id:controllers:path", with no controllers in version 2.
std::vector<std::string> cgroupFolders(const std::string& root, std::string_view controller) {
  std::vector<std::string> folders;
  std::ifstream file(root + "/proc/self/cgroup");
  for (std::string line; std::getline(file, line);) {
    const size_t first = line.find(':');
    const size_t second = line.find(':', first + 1);
    if (second == std::string::npos) continue;
    const std::string controllers = line.substr(first + 1, second - first - 1);
    const bool isListed =
        fmt::format(",{},", controllers).find(fmt::format(",{},", controller)) != std::string::npos;
    if (!controllers.empty() && !isListed) continue;
    std::string path = line.substr(second + 1);
    for (size_t end = path.size(); end != std::string::npos; end = path.rfind('/')) {
      path.resize(end);
      folders.push_back(fmt::format("{}/sys/fs/cgroup/{}{}", root, controllers, path));
    }
  }
  return folders;
}

size_t cpusPaidBy(std::optional<size_t> quota, std::optional<size_t> period) {
  return quota > 0U && period > 0U ? divideRoundingUp(*quota, *period) : SIZE_MAX;
}

}  // namespace

CgroupLimits readCgroupLimits(const std::string& root) {
  CgroupLimits limits;
  for (const std::string& folder : cgroupFolders(root, "cpu")) {
    const std::string both = firstLine(folder + "/cpu.max");
    limits.cpus =
        std::min({limits.cpus,
                  cpusPaidBy(leadingNumber(both), leadingNumber(both.substr(both.find(' ') + 1))),
                  cpusPaidBy(numberIn(folder + "/cpu.cfs_quota_us"),
                             numberIn(folder + "/cpu.cfs_period_us"))});
  }
  for (const std::string& folder : cgroupFolders(root, "memory"))
    for (const char* file : {"/memory.max", "/memory.limit_in_bytes"})
      limits.memoryBytes = std::min(limits.memoryBytes, numberIn(folder + file).value_or(SIZE_MAX));
  return limits;
}

}  // namespace weft
