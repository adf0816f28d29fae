// Which launches share a kernel's code.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include "compiler/cache/disk_cache.h"
#include "compiler/frontend/frontend.h"
#include "compiler/variants/executable.h"

namespace weft {
namespace {

class Variants : public testing::Test {
 protected:
  Variants() {
    build("kernel void k(global int* a) { a[get_global_id(1) * 999 + get_global_id(0)]++; }");
  }

  void build(const std::string& source) {
    executable_ = std::make_unique<Executable>(
        std::make_shared<PortableProgram>(buildSource({source}).binary->code), cache_);
  }

  const TunedVariant* forSquare(size_t side, uint64_t milliseconds, bool hasSmallBuffers = true) {
    const Size3 size = {side, side, 1};
    const Launch launch = {size, {}, {1, 1, 1}, {1, 1, 1}, size};
    return &executable_->variant(0, {.launch = launch,
                                     .hasSmallBuffers = hasSmallBuffers,
                                     .nanoseconds = milliseconds * 1'000'000});
  }

  // The kernel takes a pointer, and may take two ints after it.
  const TunedVariant* forGroups(size_t size, uint64_t milliseconds, int first = 0, int second = 0) {
    const Launch launch = {{64 * size, 1, 1}, {}, {size, 1, 1}, {size, 1, 1}, {64, 1, 1}};
    const std::array block = {0, 0, first, second};
    return &executable_->variant(0,
                                 {.launch = launch,
                                  .hasSmallBuffers = true,
                                  .nanoseconds = milliseconds * 1'000'000,
                                  .arguments = reinterpret_cast<const std::byte*>(block.data())});
  }

 private:
  DiskCache cache_;
  std::unique_ptr<Executable> executable_;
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

TEST_F(Variants, BindAStrideUntilItChanges) {
  build("kernel void k(global int* a, int step, int n) { a[(int)get_global_id(0) * step] = n; }");
  const TunedVariant* bound = forGroups(64, 0, 1, 5);
  EXPECT_EQ(forGroups(64, 0, 1, 6), bound);
  const TunedVariant* free = forGroups(64, 0, 2, 5);
  EXPECT_NE(free, bound);
  EXPECT_EQ(forGroups(64, 0, 3, 5), free);
  EXPECT_EQ(forGroups(64, 0, 1, 7), bound);
}

// The kernel is long enough to be costly in scalar code too, which some processors choose.
TEST_F(Variants, OfACostlyKernelServeOtherGroupsUntilThoseHaveTakenLong) {
  std::string source = "kernel void k(global int* a) { int x = a[get_local_id(0)];";
  for (int i = 0; i < 400; ++i) source += fmt::format("if (x & {}) x = a[x + {}];", i + 1, i);
  build(source + "a[get_global_id(0)] = x; }");
  const TunedVariant* first = forGroups(128, 0);
  const TunedVariant* shared = forGroups(64, 0);
  EXPECT_NE(shared, first);
  EXPECT_EQ(forGroups(48, 1), shared);
  EXPECT_EQ(forGroups(128, 0), first);
  EXPECT_NE(forGroups(48, 60'000), shared);
}

}  // namespace
}  // namespace weft
