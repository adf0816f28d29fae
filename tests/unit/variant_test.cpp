// Which launches share a kernel's code.
#include <gtest/gtest.h>

#include "compiler/cache/disk_cache.h"
#include "compiler/frontend/frontend.h"
#include "compiler/variants/executable.h"

namespace weft {
namespace {

class Variants : public testing::Test {
 protected:
  const TunedVariant* forSquare(size_t side, uint64_t milliseconds, bool hasSmallBuffers = true) {
    const Size3 size = {side, side, 1};
    const Launch launch = {size, {}, {1, 1, 1}, {1, 1, 1}, size};
    return &executable_.variant(0, {.launch = launch,
                                    .hasSmallBuffers = hasSmallBuffers,
                                    .nanoseconds = milliseconds * 1'000'000});
  }

 private:
  static std::shared_ptr<const PortableProgram> program() {
    const BuildResult result = buildSource(
        {"kernel void k(global int* a) { a[get_global_id(1) * 999 + get_global_id(0)]++; }"});
    return std::make_shared<PortableProgram>(result.binary->code);
  }

  DiskCache cache_;
  Executable executable_{program(), cache_};
};

TEST_F(Variants, ServeSmallerLaunchesUntilThoseHaveTakenLong) {
  const TunedVariant* large = forSquare(512, 1);
  EXPECT_EQ(forSquare(8, 15), large);
  const TunedVariant* small = forSquare(8, 15);
  EXPECT_NE(small, large);
  EXPECT_EQ(forSquare(8, 0), small);
}

TEST_F(Variants, DoNotServeLargerLaunches) {
  const TunedVariant* small = forSquare(8, 0);
  EXPECT_NE(forSquare(512, 0), small);
}

TEST_F(Variants, DoNotServeLaunchesThatBreakTheirAssumptions) {
  const TunedVariant* large = forSquare(512, 0);
  EXPECT_NE(forSquare(8, 0, false), large);
}

}  // namespace
}  // namespace weft
