// Checked mode on C++ for OpenCL.
#include "checks/checked.h"

namespace weft::test {
namespace {

TEST_F(Checked, ConstructsProgramScopeObjectsAndChecksTheirUse) {
  const KernelHandle kernel = buildKernel(R"(
    struct Table {
      Table() { for (int i = 0; i < 4; ++i) places[i] = i + 1; }
      int places[4];
    } table;
    kernel void k(global int* a) { a[table.places[get_global_id(0)]] = 1; })",
                                          "-cl-std=CLC++");
  EXPECT_EQ(reportsOf(kernel.get(), {3}, std::vector<int>(4)), "");
  EXPECT_THAT(reportsOf(kernel.get(), {4}, std::vector<int>(4)), testing::HasSubstr("offset 16"));
}

}  // namespace
}  // namespace weft::test
