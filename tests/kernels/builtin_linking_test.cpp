// How built-ins are linked: the overloads that are derived, and names that a program also uses.
#include "support/fixture.h"

namespace weft::test {
namespace {

using BuiltinLinking = Fixture;
using testing::ElementsAre;

TEST_F(BuiltinLinking, PointerResultsAreWrittenForEachComponent) {
  const char* source = R"(kernel void split(global float* out, global int* quotients, float3 x) {
        local float3 whole;
        int3 quotient;
        vstore3(fract(x, &whole), 0, out);
        vstore3(whole, 1, out);
        vstore3(remquo(x, (float3)2, &quotient), 2, out);
        vstore3(quotient, 0, quotients);
      })";
  for (const char* options : {"-cl-std=CL1.2", "-cl-std=CL3.0"}) {
    std::vector<float> out(9);
    std::vector<int> quotients(3);
    run(buildKernel(source, options).get(), {1}, out, quotients, cl_float3{{1.25, -3.5, 8}});
    EXPECT_THAT(out, ElementsAre(0.25, 0.5, 0, 1, -4, 8, -0.75, 0.5, 0)) << options;
    EXPECT_THAT(quotients, ElementsAre(1, -2, 4)) << options;
  }
}

TEST_F(BuiltinLinking, TheLibraryNeverCallsAProgramsOwnFunction) {
  // The library's clamp is written with fmax, and its vector forms come from its scalar one.
  std::vector<float> out(4);
  run(R"(void before(global float* out, float x) { vstore2(clamp((float2)(x, 9), 1.0f, 2.0f), 0, out); }
      __attribute__((overloadable)) float fmax(float x, float y) { return 100; }
      __attribute__((overloadable)) float clamp(float x, float low, float high) { return 200; }
      kernel void own(global float* out, float x) {
        before(out, x);
        out[2] = fmax(x, x);
        out[3] = clamp(x, x, x);
      })",
      {1}, out, 0.0f);
  EXPECT_THAT(out, ElementsAre(1, 2, 100, 200));
}

TEST_F(BuiltinLinking, AProgramsOwnWorkItemFunctionIsItsAlone) {
  std::vector<int> out(2);
  run(R"(__attribute__((overloadable)) size_t get_local_linear_id(void) { return 5; }
      kernel void own(global int* out) {
        local int value;
        value = get_local_linear_id();
        barrier(CLK_LOCAL_MEM_FENCE);
        event_t event = async_work_group_copy(out + 1, &value, 1, 0);
        wait_group_events(1, &event);
      })",
      {1}, out);
  EXPECT_THAT(out, ElementsAre(0, 5));
}

}  // namespace
}  // namespace weft::test
