// Program binaries from other builds run in this one. The files must never change.
#include <fstream>

#include "support/fixture.h"

namespace weft::test {
namespace {

using testing::ElementsAre;

class StoredBinary : public Fixture {
 protected:
  ProgramHandle load(const std::string& name) const {
    std::ifstream file(WEFT_TESTS_DIR "/fixtures/" + name, std::ios::binary);
    const std::vector<unsigned char> bytes(std::istreambuf_iterator<char>(file), {});
    const size_t size = bytes.size();
    const unsigned char* start = bytes.data();
    ProgramHandle program =
        create(clCreateProgramWithBinary, context, 1, &device, &size, &start, nullptr);
    check(clBuildProgram(program, 0, nullptr, "", nullptr, nullptr));
    return program;
  }

  std::vector<int> resultsOf(cl_program program) const {
    const KernelHandle kernel = create(clCreateKernel, program, "k");
    std::vector<int> out(4);
    run(kernel.get(), {4, 4}, out);
    return out;
  }
};

// It is linked from three units, with options of their own, an embedded header and a file that no
// longer exists. It names a producer that no release is.
TEST_F(StoredBinary, OfVersion1Runs) {
  const ProgramHandle program = load("linked_program.v1");
  EXPECT_EQ(info<std::string>(clGetProgramInfo, program, CL_PROGRAM_KERNEL_NAMES), "k;paint");
  EXPECT_THAT(resultsOf(program), ElementsAre(1123, 1062, 1021, 1020));
}

TEST_F(StoredBinary, FromABuildWithLlvm19Runs) {
  EXPECT_THAT(resultsOf(load("from_llvm19.v1")), ElementsAre(37, 26, 17, 10));
}

// Its header, which includes a neighbour, had a path that only Linux takes for an absolute one.
TEST_F(StoredBinary, WithAnAbsoluteIncludeRuns) {
  EXPECT_THAT(resultsOf(load("absolute_include.v1")), ElementsAre(40, 43, 46, 49));
}

}  // namespace
}  // namespace weft::test
