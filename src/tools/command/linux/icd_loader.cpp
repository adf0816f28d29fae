#include "tools/command/icd_loader.h"

#include <cstdlib>
#include <optional>
#include <vector>

namespace weft {
namespace {

namespace fs = std::filesystem;

// A wheel's copy has a hash in its name.
std::optional<fs::path> loaderIn(const fs::path& folder) {
  std::error_code absent;
  for (const fs::directory_entry& file : fs::directory_iterator(folder, absent))
    if (file.path().filename().string().starts_with("libOpenCL")) return file.path();
  return std::nullopt;
}

// Outside a virtual environment, Debian's pip installs into dist-packages, and Fedora's into lib64.
std::vector<fs::path> packageFoldersIn(const fs::path& prefix) {
  std::vector<fs::path> folders;
  std::error_code absent;
  for (const char* lib : {"lib", "lib64"})
    for (const fs::directory_entry& python : fs::directory_iterator(prefix / lib, absent))
      for (const char* name : {"site-packages", "dist-packages"})
        folders.push_back(python.path() / name);
  return folders;
}

}  // namespace

// The dynamic linker takes $ORIGIN for the loader's folder. A loader with a path of its own also
// has it search there for a bare name.
std::string IcdLoader::resolve(const std::string& line) const {
  constexpr std::string_view origin = "$ORIGIN/";
  if (!library.has_parent_path()) return line;
  if (line.starts_with(origin)) return library.parent_path() / line.substr(origin.size());
  const fs::path beside = library.parent_path() / line;
  std::error_code ignored;
  return !fs::path(line).has_parent_path() && is_regular_file(beside, ignored) ? beside.string()
                                                                               : line;
}

IcdLoader chooseLoaderFor(const fs::path& driver) {
  const fs::path lib = driver.parent_path();
  const fs::path prefix = lib.parent_path();
  IcdLoader system;
  std::error_code ignored;
  if (exists(prefix / "conda-meta", ignored) && exists(lib / system.library, ignored))
    return {lib / system.library, prefix / "etc/OpenCL/vendors"};
  for (const fs::path& packages : packageFoldersIn(prefix)) {
    const fs::path home = packages / "pyopencl";
    // Only Weft's wheel puts this here. Any other installation serves the system's loader.
    if (!exists(home / ".libs/weft.icd", ignored)) continue;
    if (const std::optional<fs::path> library = loaderIn(home / ".libs")) {
      setenv("PYOPENCL_HOME", home.c_str(), 1);
      return {*library, home / ".libs"};
    }
  }
  return system;
}

}  // namespace weft
