// The modes of the cache's files, and a pipe among them.
#include <sys/stat.h>

#include "unit/cache_fixture.h"

namespace weft {
namespace {

namespace fs = std::filesystem;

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

TEST_F(CacheFolder, MissesAnotherKeysEntryOrAPipe) {
  store(1, "one");
  store(2, "two");
  const std::vector<fs::path> paths = entries();
  fs::rename(paths[0], paths[1]);
  ASSERT_EQ(mkfifo(paths[0].c_str(), S_IRWXU), 0);
  EXPECT_EQ(load(1), "miss");
  EXPECT_EQ(load(2), "miss");
}

}  // namespace
}  // namespace weft
