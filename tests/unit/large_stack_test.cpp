// The stack that the compiler runs on.
#include "os/large_stack.h"

#include <gtest/gtest.h>

#include <cfenv>

namespace weft {
namespace {

size_t depthAfter(unsigned calls) {
  volatile char frame[4096] = {};
  return (calls == 0 ? largeStackDepth() : depthAfter(calls - 1)) + frame[0];
}

TEST(LargeStack, HoldsMoreThanAThreadsAndNests) {
  size_t depth = 0;
  onLargeStack([&] { onLargeStack([&] { depth = depthAfter(4096); }); });
  EXPECT_GT(depth, size_t{16} << 20);
  EXPECT_EQ(largeStackDepth(), 0);
}

void descendForEver() {
  volatile char frame[1 << 16];
  frame[0] = 1;
  watchAllocation(1);
  if (frame[0]) descendForEver();
}

TEST(LargeStack, IsAbandonedBeforeItOverflows) {
  EXPECT_THROW(onLargeStack(descendForEver), std::runtime_error);
}

TEST(LargeStack, KeepsRoundingModesApartAndPassesExceptionsOn) {
  std::fesetround(FE_UPWARD);
  int modeInside = FE_UPWARD;
  const auto work = [&] {
    modeInside = std::fegetround();
    throw std::range_error("from the work");
  };
  EXPECT_THROW(onLargeStack(work), std::range_error);
  EXPECT_EQ(modeInside, FE_TONEAREST);
  EXPECT_EQ(std::fegetround(), FE_UPWARD);
  std::fesetround(FE_TONEAREST);
}

}  // namespace
}  // namespace weft
