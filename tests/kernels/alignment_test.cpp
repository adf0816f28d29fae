// Variables that ask for more alignment than any built-in type has.
#include <fmt/format.h>

#include "support/fixture.h"

namespace weft::test {
namespace {

using Alignment = Fixture;

TEST_F(Alignment, IsHonouredInEverySpace) {
  struct Page {
    int values[1024] = {7};
  };
  for (const char* barrier : {"", "barrier(CLK_LOCAL_MEM_FENCE);"}) {
    std::vector<cl_ulong> addresses(6 * 64);
    std::vector<int> sums(64);
    run(fmt::format(R"(
          typedef struct __attribute__((aligned(4096))) {{ int values[1024]; }} Page;
          global char odd = 1;
          global Page variable = {{{{1}}}};
          constant Page table = {{{{2}}}};
          kernel void test(global ulong* addresses, global int* sums, char first, Page argument) {{
            local Page shared;
            Page own;
            char small __attribute__((aligned(4096))) = first;
            int i = get_local_id(0);
            shared.values[i] = own.values[i] = odd;
            addresses += 6 * get_global_id(0);
            addresses[0] = (ulong)&variable;
            addresses[1] = (ulong)&table;
            addresses[2] = (ulong)&shared;
            addresses[3] = (ulong)&own;
            addresses[4] = (ulong)&small;
            addresses[5] = (ulong)&argument;
            {}
            sums[get_global_id(0)] = *(global int*)addresses[0] + *(constant int*)addresses[1] +
                                     shared.values[i] + own.values[i] +
                                     *(private char*)addresses[4] + *(private int*)addresses[5];
          }})",
                    barrier),
        {sums.size(), 32}, addresses, sums, cl_char{10}, Page());
    EXPECT_THAT(sums, testing::Each(22));
    for (size_t i = 0; i < addresses.size(); ++i) ASSERT_EQ(addresses[i] % 4096, 0) << i % 6;
  }
}

TEST_F(Alignment, IsRefusedPastItsLimit) {
  const auto refuses = [&](const char* source, const char* words) {
    const ProgramHandle program = createProgram(source);
    EXPECT_REFUSED(clBuildProgram(program, 0, nullptr, "", nullptr, nullptr),
                   CL_BUILD_PROGRAM_FAILURE, words);
  };
  refuses("kernel void k() { int x __attribute__((aligned(8192))) = 1; }", "limit is 4,096");
  refuses("kernel void k() { local int x __attribute__((aligned(8192))); x = 1; }",
          "limit is 4,096");
  refuses("struct __attribute__((aligned(256))) S { int x; }; kernel void k(local struct S* s) {}",
          "limit is 128");
}

}  // namespace
}  // namespace weft::test
