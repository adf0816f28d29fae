// A program's own functions, kernels and variables keep their meaning, whatever they are called.
#include "support/fixture.h"

namespace weft::test {
namespace {

using OwnNames = Fixture;
using testing::ElementsAre;

TEST_F(OwnNames, OfTheCLibrary) {
  std::vector<int> out(3);
  run(R"(
      float expf(float x) { return 3 * x - 1; }
      int memset(int x) { return x + 1; }
      kernel void memcpy(global int* out, int n) {
        int zeros[100] = {0};
        zeros[n] = memset(n);
        out[0] = expf(16.0f);
        out[1] = zeros[2] + zeros[n + 1];
        out[2] = exp((float)n);
      })",
      {1}, out, 2);
  EXPECT_THAT(out, ElementsAre(47, 3, 7));
}

TEST_F(OwnNames, OfBuiltins) {
  std::vector<int> out(7);
  run(R"(
      #undef popcount
      constant int step = 5;
      int sign(int x) { return 100 + x; }
      inline __attribute__((noinline)) int min(int a) { return -a; }
      int __attribute__((overloadable)) max(int a, int b) { return 42; }
      uint __attribute__((overloadable)) popcount(uint);
      kernel void clamp(global int* out, int n) {
        out[0] = step;
        out[1] = sign(2.0f);
        out[2] = min(n) + min(n, 10);
        out[3] = max(n, 1);
        out[4] = max((long)n, 9L);
        out[5] = clamp(n, 3, 4);
        out[6] = popcount(n + 5u);
      })",
      {1}, out, 2);
  EXPECT_THAT(out, ElementsAre(5, 102, 0, 42, 9, 3, 3));
}

}  // namespace
}  // namespace weft::test
