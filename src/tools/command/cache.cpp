#include <fmt/format.h>

#include <filesystem>

#include "compiler/cache/cache_folder.h"
#include "support/settings.h"
#include "tools/command/subcommands.h"
#include "tools/command/system.h"

namespace weft {
namespace {

namespace fs = std::filesystem;

struct Contents {
  std::vector<fs::path> entries;
  uint64_t bytes = 0;
};

Contents contentsOf(const fs::path& folder) {
  Contents contents;
  if (!exists(folder)) return contents;
  for (const fs::directory_entry& file : fs::directory_iterator(folder)) {
    std::error_code isGone;  // Another process may be pruning.
    const uint64_t bytes = file.file_size(isGone);
    if (isGone || !isCacheEntry(file.path().filename().string())) continue;
    contents.entries.push_back(file.path());
    contents.bytes += bytes;
  }
  return contents;
}

std::string inMebibytes(uint64_t bytes) { return fmt::format("{:.1f} MiB", bytes / 1048576.0); }

int showOrClear(const Arguments& arguments) {
  const std::string action = arguments.operands.empty() ? "show" : arguments.operands[0];
  if (action != "show" && action != "clear")
    throw Stop(exitBadUsage, fmt::format("'{}' is neither show nor clear", action));
  const std::optional<std::string> folder = userCacheFolder();
  if (!folder)
    throw Stop(exitFailure, fmt::format("there is no cache: {}", systemTerms.noCacheFolder));

  const Contents contents = contentsOf(*folder);
  if (action == "show") {
    const uint64_t limit = settings().cacheBytes;
    fmt::print("Folder:  {}\nEntries: {}\nSize:    {}\nLimit:   {}\n", *folder,
               contents.entries.size(), inMebibytes(contents.bytes),
               limit != 0 ? inMebibytes(limit) : "0, so the cache is off");
  } else {
    for (const fs::path& entry : contents.entries) fs::remove(entry);
    fs::remove(fs::path(*folder) / cacheTallyName);
    fmt::print("Removed {} entries, {}, from {}\n", contents.entries.size(),
               inMebibytes(contents.bytes), *folder);
  }
  return exitSuccess;
}

}  // namespace

const Subcommand cacheCommand = {
    .name = "cache",
    .operands = "[show | clear]",
    .summary = "Shows or clears the disk cache",
    .details = "Clearing removes only Weft's own files, and is safe while programs run.",
    .mostOperands = 1,
    .run = showOrClear,
};

}  // namespace weft
