#include "os/linux/cgroup.h"

#include <fmt/core.h>

#include <algorithm>
#include <sstream>
#include <vector>

#include "os/system_file.h"
#include "support/sizes.h"

namespace weft {
namespace {

bool isListed(std::string_view name, std::string_view list) {
  return fmt::format(",{},", list).find(fmt::format(",{},", name)) != std::string::npos;
}

// In mountinfo, a backslash and three octal digits stand for a space, tab, newline or backslash.
std::string unescaped(std::string path) {
  for (size_t at = path.find('\\'); at < path.size() && path.size() - at > 3;
       at = path.find('\\', at + 1)) {
    unsigned char code = 0;
    if (std::from_chars(&path[at + 1], &path[at + 4], code, 8).ptr == &path[at + 4])
      path.replace(at, 4, 1, static_cast<char>(code));
  }
  return path;
}

// What the kernel says of this process.
struct Tables {
  std::string root;
  std::vector<std::string> cgroups = linesOf(root + "/proc/self/cgroup");
  std::vector<std::string> mounts = linesOf(root + "/proc/self/mountinfo");
};

struct Mount {
  std::string group;  // The cgroup that it shows at its top. Empty for the root.
  std::string folder;
};

// Those of the hierarchy of version 1 that has `controller`, or without one, of version 2. A line
// is "id parent device group folder options [tags] - type source controllers".
std::vector<Mount> mountsOf(const Tables& tables, std::string_view controller) {
  std::vector<Mount> mounts;
  for (const std::string& line : tables.mounts) {
    const size_t separator = line.find(controller.empty() ? " - cgroup2 " : " - cgroup ");
    if (separator == std::string::npos) continue;
    if (!controller.empty() && !isListed(controller, line.substr(line.rfind(' ') + 1))) continue;
    std::string skipped;
    Mount mount;
    std::istringstream(line) >> skipped >> skipped >> skipped >> mount.group >> mount.folder;
    mounts.push_back({mount.group == "/" ? "" : unescaped(mount.group), unescaped(mount.folder)});
  }
  return mounts;
}

// The folders of this process's cgroup and its ancestors, any of which may set a limit. A line of
// the list is "id:controllers:path", with no controllers in version 2.
std::vector<std::string> cgroupFolders(const Tables& tables, std::string_view controller) {
  std::vector<std::string> folders;
  for (const std::string& line : tables.cgroups) {
    const size_t first = line.find(':');
    const size_t second = line.find(':', first + 1);
    if (second == std::string::npos) continue;
    const std::string controllers = line.substr(first + 1, second - first - 1);
    if (!controllers.empty() && !isListed(controller, controllers)) continue;
    const std::string group = line.substr(second + 1);

    std::vector<Mount> mounts = mountsOf(tables, controllers.empty() ? "" : controller);
    // Where a sandbox hides its mounts, the usual place is the best guess.
    if (mounts.empty()) mounts.push_back({"", "/sys/fs/cgroup/" + controllers});
    for (const Mount& mount : mounts) {
      if (!(group + '/').starts_with(mount.group + '/')) continue;
      std::string path = group.substr(mount.group.size());
      if (path == "/") path.clear();
      for (size_t end = path.size(); end != std::string::npos; end = path.rfind('/')) {
        path.resize(end);
        folders.push_back(fmt::format("{}{}{}", tables.root, mount.folder, path));
      }
    }
  }
  return folders;
}

size_t cpusPaidBy(std::optional<size_t> quota, std::optional<size_t> period) {
  return quota > 0U && period > 0U ? divideRoundingUp(*quota, *period) : SIZE_MAX;
}

}  // namespace

CgroupLimits readCgroupLimits(const std::string& root) {
  const Tables tables = {root};
  CgroupLimits limits;
  for (const std::string& folder : cgroupFolders(tables, "cpu")) {
    const std::string both = firstLine(folder + "/cpu.max");
    limits.cpus =
        std::min({limits.cpus,
                  cpusPaidBy(leadingNumber(both), leadingNumber(both.substr(both.find(' ') + 1))),
                  cpusPaidBy(numberIn(folder + "/cpu.cfs_quota_us"),
                             numberIn(folder + "/cpu.cfs_period_us"))});
  }
  for (const std::string& folder : cgroupFolders(tables, "memory"))
    for (const char* file : {"/memory.max", "/memory.limit_in_bytes"})
      limits.memoryBytes = std::min(limits.memoryBytes, numberIn(folder + file).value_or(SIZE_MAX));
  return limits;
}

}  // namespace weft
