// A disk cache of twenty pages in a new folder.
#pragma once

#include "compiler/cache/disk_cache.h"
#include "support/temporary_folder.h"

namespace weft {

class CacheFolder : public testing::Test {
 protected:
  void store(int key, const std::string& value) const { cache.store(cacheKey("test", key), value); }
  std::string load(int key) const {
    return cache.load<std::string>(cacheKey("test", key)).value_or("miss");
  }

  std::vector<std::filesystem::path> entries() const {
    std::vector<std::filesystem::path> paths;
    for (const std::filesystem::path& path : std::filesystem::directory_iterator(folder))
      if (path.filename().string().size() >= 32) paths.push_back(path);
    return paths;
  }

  test::TemporaryFolder parent;
  const std::string folder = parent.path() + "/new/weft";
  const DiskCache cache{folder, 20 * 4096};
};

}  // namespace weft
