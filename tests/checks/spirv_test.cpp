// Checked mode on a module, whose lines come from OpLine.
#include "checks/checked.h"
#include "spirv/assembler.h"

namespace weft::test {
namespace {

TEST_F(Checked, GivesTheLineOfABadAccessInSpirv) {
  const std::string module = assemble(Assembly{.modes = R"(%file = OpString "fill.cl"
                                                           OpName %out "out")",
                                               .body = R"(%place = OpPtrAccessChain %global %out %id
                                                          OpLine %file 7 12
                                                          OpStore %place %1_u)"}
                                          .text());
  const ProgramHandle program =
      create(clCreateProgramWithIL, context, module.data(), module.size());
  ASSERT_OK(clBuildProgram(program, 0, nullptr, "", nullptr, nullptr));
  const KernelHandle kernel = create(clCreateKernel, program, "test");
  EXPECT_EQ(reportsOf(kernel.get(), {5}, std::vector<int>(4)),
            "fill.cl:7:12: error: out-of-bounds write of 4 bytes [out-of-bounds]\n"
            "  in kernel 'test', work-item (4)\n"
            "  at offset 16 in 'out', which has 16 bytes of global memory\n");
}

}  // namespace
}  // namespace weft::test
