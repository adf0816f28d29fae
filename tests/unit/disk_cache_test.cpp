// The cache's folder: what it keeps, and what it refuses to believe.
#include "compiler/variant_key.h"
#include "unit/cache_fixture.h"

namespace weft {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

TEST(Serialize, KeepsEveryField) {
  VariantKey key;
  key.localSize = Size3{3, 2, 1};
  key.hasSmallIds = false;
  key.imageWords = {7, 8};
  EXPECT_EQ(Reader(serialize(key)).read<VariantKey>(), key);
  EXPECT_NE(cacheKey("a", "bc", "d"), cacheKey("a", "b", "cd"));
  EXPECT_GE(buildId().size(), 8);
}

TEST_F(CacheFolder, MissesADamagedEntryAndReplacesIt) {
  store(1, "one");
  const fs::path entry = entries()[0];
  for (size_t at = 0; at < fs::file_size(entry); ++at) {
    std::fstream file(entry, std::ios::in | std::ios::out | std::ios::binary);
    const int byte = file.seekg(at).get();
    file.seekp(at).put(byte ^ 1);
    file.close();
    EXPECT_EQ(load(1), "miss") << at;
    fs::resize_file(entry, at);
    EXPECT_EQ(load(1), "miss") << at;
    store(1, "one");
    EXPECT_EQ(load(1), "one");
  }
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
