#include "os/folders.h"

#include <filesystem>

#include "os/windows/privacy.h"
#include "support/system.h"
#include "support/windows/wide_text.h"

namespace weft {

std::optional<std::string> userCachesFolder() {
  const std::optional<std::string> path = environmentVariable("LOCALAPPDATA");
  return path && std::filesystem::path(toUtf16(*path)).is_absolute() ? path : std::nullopt;
}

// Windows gives each user a folder of their own for this.
std::string sharedTemporaryPath(const std::string& name) {
  return toUtf8(wideTextFrom([](wchar_t* text, DWORD size) { return GetTempPathW(size, text); })) +
         name;
}

void createPrivateFolder(const std::string& path) {
  const std::filesystem::path folder = toUtf16(path);
  if (GetFileAttributesW(folder.c_str()) != INVALID_FILE_ATTRIBUTES) return;
  if (folder.parent_path() != folder) createPrivateFolder(toUtf8(folder.parent_path().native()));
  CreateDirectoryW(folder.c_str(), privateAttributes());
}

uint64_t largestFileBytes() { return UINT64_MAX; }

}  // namespace weft
