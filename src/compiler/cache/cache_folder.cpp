#include "compiler/cache/cache_folder.h"

#include <algorithm>

#include "os/folders.h"
#include "support/system.h"

namespace weft {

std::optional<std::string> userCacheFolder() {
  const std::optional<std::string> caches = userCachesFolder();
  return caches ? std::optional(*caches + (isWindows ? "\\weft" : "/weft")) : std::nullopt;
}

bool isCacheEntry(std::string_view name) {
  constexpr size_t nameLength = 32;
  return std::min(name.find_first_not_of("0123456789abcdef"), name.size()) == nameLength &&
         (name.size() == nameLength || name.ends_with(".new"));
}

}  // namespace weft
