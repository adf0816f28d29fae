// A program gives the same results from Clang's SPIR-V as from its source.
#include <fstream>
#include <sstream>

#include "spirv/assembler.h"

namespace weft::test {
namespace {

std::string contentsOf(const std::string& path) {
  std::ostringstream text;
  text << std::ifstream(path, std::ios::binary).rdbuf();
  return text.str();
}

class CompiledSpirv : public SpirvFixture, public testing::WithParamInterface<const char*> {
 protected:
  std::vector<unsigned> outputOf(cl_program program, const char* name) const {
    std::vector<unsigned> out(64);
    std::vector<float> in(64);
    for (size_t i = 0; i < in.size(); ++i) in[i] = 0.37F * i + 1;
    const KernelHandle kernel = create(clCreateKernel, program, name);
    run(kernel.get(), {64, 32}, out, in);
    return out;
  }
};

TEST_P(CompiledSpirv, AgreesWithItsSource) {
  if (std::string_view(WEFT_MODULES_DIR).empty()) GTEST_SKIP() << "no Clang here writes SPIR-V";
  const ProgramHandle source =
      buildProgram(contentsOf(WEFT_TESTS_DIR "/spirv/programs/tour.cl"), "-cl-std=CL3.0");
  const ProgramHandle module =
      createFrom(contentsOf(std::string(WEFT_MODULES_DIR "/tour") + GetParam() + ".spv"));
  ASSERT_OK(clBuildProgram(module, 0, nullptr, "", nullptr, nullptr));
  for (const char* name :
       {"maths", "integers", "control_flow", "groups", "components", "merged_components"})
    EXPECT_EQ(outputOf(module, name), outputOf(source, name)) << name;
  EXPECT_THAT(outputOf(module, "components"), testing::Each(testing::Ne(0)));
}

INSTANTIATE_TEST_SUITE_P(AtEachLevel, CompiledSpirv, testing::Values("-O0", "-O2"));

}  // namespace
}  // namespace weft::test
