// The cache's folder: what it keeps, and what it refuses to believe.
#include "compiler/cache/disk_cache.h"

#include <sys/stat.h>

#include "compiler/variant_key.h"
#include "support/temporary_folder.h"

namespace weft {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

class CacheFolder : public testing::Test {
 protected:
  void store(int key, const std::string& value) const { cache.store(cacheKey("test", key), value); }
  std::string load(int key) const {
    return cache.load<std::string>(cacheKey("test", key)).value_or("miss");
  }

  std::vector<fs::path> entries() const {
    std::vector<fs::path> paths;
    for (const fs::path& path : fs::directory_iterator(folder))
      if (path.filename().string().size() >= 32) paths.push_back(path);
    return paths;
  }

  test::TemporaryFolder parent;
  const std::string folder = parent.path() + "/new/weft";
  const DiskCache cache{folder, 20 * 4096};
};

TEST(Serialize, KeepsEveryField) {
  VariantKey key;
  key.localSize = Size3{3, 2, 1};
  key.hasSmallIds = false;
  key.imageWords = {7, 8};
  EXPECT_EQ(Reader(serialize(key)).read<VariantKey>(), key);
  EXPECT_NE(cacheKey("a", "bc", "d"), cacheKey("a", "b", "cd"));
  EXPECT_GE(buildId().size(), 8);
}

TEST_F(CacheFolder, IsPrivate) {
  store(1, "one");
  EXPECT_EQ(load(1), "one");
  EXPECT_EQ(load(2), "miss");
  EXPECT_EQ(fs::status(folder).permissions(), fs::perms::owner_all);
  EXPECT_EQ(fs::status(entries()[0]).permissions(), fs::perms::owner_read | fs::perms::owner_write);
}

TEST_F(CacheFolder, IsIgnoredIfOthersCanWriteToIt) {
  store(1, "one");
  for (const fs::path& path : {fs::path(folder), entries()[0]})
    for (const fs::perms others : {fs::perms::group_write, fs::perms::others_write}) {
      fs::permissions(path, others, fs::perm_options::add);
      EXPECT_EQ(load(1), "miss");
      fs::permissions(path, others, fs::perm_options::remove);
      EXPECT_EQ(load(1), "one");
    }
  fs::permissions(folder, fs::perms::all);
  store(2, "two");
  EXPECT_EQ(entries().size(), 1);
}

TEST_F(CacheFolder, MissesADamagedEntryAndReplacesIt) {
  store(1, "one");
  const fs::path entry = entries()[0];
  for (size_t at = 0; at < fs::file_size(entry); ++at) {
    std::fstream file(entry);
    const int byte = file.seekg(at).get();
    file.seekp(at).put(byte ^ 1).flush();
    EXPECT_EQ(load(1), "miss") << at;
    fs::resize_file(entry, at);
    EXPECT_EQ(load(1), "miss") << at;
    store(1, "one");
    EXPECT_EQ(load(1), "one");
  }
}

TEST_F(CacheFolder, MissesAnotherKeysEntryOrAPipe) {
  store(1, "one");
  store(2, "two");
  const std::vector<fs::path> paths = entries();
  fs::rename(paths[0], paths[1]);
  ASSERT_EQ(mkfifo(paths[0].c_str(), S_IRWXU), 0);
  EXPECT_EQ(load(1), "miss");
  EXPECT_EQ(load(2), "miss");
}

TEST_F(CacheFolder, DropsWhatHasGoneUnusedForLongest) {
  store(0, "used");
  parent.write("new/weft/notes", "not an entry");
  for (int key = 1; key < 60; ++key) {
    for (const fs::path& entry : entries())
      fs::last_write_time(entry, fs::last_write_time(entry) - 2h);
    ASSERT_EQ(load(0), "used");
    if (key % 25 == 0) fs::remove(folder + "/tally");
    store(key, "unused");
    ASSERT_LE(entries().size(), 20);
  }
  EXPECT_GE(entries().size(), 15);
  EXPECT_EQ(load(1), "miss");
  EXPECT_EQ(load(59), "unused");
  EXPECT_TRUE(fs::exists(folder + "/notes"));

  store(60, std::string(20 * 4096, 'x'));
  EXPECT_EQ(load(60), "miss");
  EXPECT_EQ(load(59), "unused");
}

}  // namespace
}  // namespace weft
