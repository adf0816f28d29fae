// The execution mode SubgroupsPerWorkgroup.
#include "spirv/assembler.h"

namespace weft::test {
namespace {

using testing::Each;

class SpirvSubGroupCount : public SpirvFixture {
 protected:
  // Each work-item stores the number of sub-groups.
  static Assembly withModes(const std::string& modes) {
    return {.needs = "OpCapability SubgroupDispatch",
            .modes = modes + "\nOpDecorate %count BuiltIn NumEnqueuedSubgroups",
            .declarations = R"(%word = OpTypePointer Input %uint
                               %count = OpVariable %word Input)",
            .body = R"(%n = OpLoad %uint %count
                       %place = OpInBoundsPtrAccessChain %global %out %id
                       OpStore %place %n)"};
  }
  size_t ask(cl_kernel kernel, cl_kernel_sub_group_info name, size_t input = 0) const {
    return info<size_t>(clGetKernelSubGroupInfo, kernel, device, name, sizeof(input), &input);
  }
};

TEST_F(SpirvSubGroupCount, DecidesALocalSizeThatIsLeftOpen) {
  for (const char* mode : {"OpExecutionMode %test SubgroupsPerWorkgroup 3",
                           "OpExecutionModeId %test SubgroupsPerWorkgroupId %3_u"}) {
    const KernelHandle kernel = kernelOf(createFrom(withModes(mode)));
    for (const size_t items : {96, 80, 101})
      EXPECT_THAT(resultsOf(kernel, items), Each(3)) << items;
  }
}

TEST_F(SpirvSubGroupCount, IsReportedAndEnforced) {
  const KernelHandle kernel =
      kernelOf(createFrom(withModes("OpExecutionMode %test SubgroupsPerWorkgroup 3")));
  EXPECT_EQ(ask(kernel, CL_KERNEL_COMPILE_NUM_SUB_GROUPS), 3);
  EXPECT_EQ(ask(kernel, CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT, 3), 48);
  EXPECT_EQ(ask(kernel, CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT, 2), 0);
  const MemHandle out = createBuffer(32 * sizeof(cl_uint));
  ASSERT_OK(clSetKernelArg(kernel, 0, sizeof(cl_mem), static_cast<const void*>(out.address())));
  const size_t items = 32;
  EXPECT_REFUSED(
      clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &items, &items, 0, nullptr, nullptr),
      CL_INVALID_WORK_GROUP_SIZE, "have 2 sub-groups of 16, and test requires 3");
}

TEST_F(SpirvSubGroupCount, DecidesTheSizeOfSubGroupsInARequiredGroup) {
  const std::string group = "OpExecutionMode %test LocalSize 32 1 1\n";
  const KernelHandle kernel =
      kernelOf(createFrom(withModes(group + "OpExecutionMode %test SubgroupsPerWorkgroup 4")));
  EXPECT_THAT(resultsOf(kernel, 64), Each(4));
  Assembly impossible = withModes(group + "OpExecutionMode %test SubgroupsPerWorkgroup 5");
  impossible.body = "";
  EXPECT_THAT(errorsOf(impossible), testing::HasSubstr("into 5 sub-groups"));
}

}  // namespace
}  // namespace weft::test
