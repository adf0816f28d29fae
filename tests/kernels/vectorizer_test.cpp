// Small kernels on the edges of what the vectoriser may assume about the lanes of a packet.
#include <numeric>

#include "support/fixture.h"

namespace weft::test {
namespace {

using Vectorizer = Fixture;

// The first lanes leave first, and their counters then go on below zero.
TEST_F(Vectorizer, ExtendsACounterThatOnlyItsLoopTestKeepsPositive) {
  std::vector<cl_long> out(61);
  std::vector<int> in(out.size());
  std::iota(in.begin(), in.end(), 0);
  run(R"(
    kernel void test(global long* out, global const int* in, int step) {
      long sum = 0;
      for (int i = get_global_id(0); i >= 0; i -= step) sum += in[i] + (long)i;
      out[get_global_id(0)] = sum;
    })",
      {out.size()}, out, in, 5);
  for (int id = 0; id < std::ssize(out); ++id) {
    cl_long sum = 0;
    for (int i = id; i >= 0; i -= 5) sum += 2 * i;
    EXPECT_EQ(out[id], sum) << id;
  }
}

TEST_F(Vectorizer, KeepsOutOfLockstepWhereALockIsTestedThroughMemory) {
  std::vector<int> lockAndCount(2);
  run(R"(
    kernel void test(volatile global int* shared) {
      volatile int wasTaken;
      do wasTaken = atomic_xchg(shared, 1); while (wasTaken);
      ++shared[1];
      atomic_xchg(shared, 0);
    })",
      {61}, lockAndCount);
  EXPECT_THAT(lockAndCount, testing::ElementsAre(0, 61));
}

}  // namespace
}  // namespace weft::test
