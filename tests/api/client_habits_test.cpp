// What real programs rely on, each named with a program that does.
#include "support/fixture.h"

namespace weft::test {
namespace {

using ClientHabits = Fixture;

// ffmpeg's tonemap_opencl indexes by a value from a buffer that it has never written.
TEST_F(ClientHabits, ASmallBufferStartsAsZeros) {
  for (const size_t count : {1, 133, 5000, 32767}) {
    bufferOf(std::vector<int>(count, -1));  // Leaves dirty memory to be used again.
    const MemHandle fresh = createBuffer(count * sizeof(int));
    EXPECT_EQ(read<int>(fresh), std::vector<int>(count)) << count;
  }
}

// piglit expects this build to fail.
TEST_F(ClientHabits, WerrorCoversAnUnknownExtension) {
  const ProgramHandle program =
      createProgram("#pragma OPENCL EXTENSION cl_no_such_thing : enable\nkernel void k() {}");
  EXPECT_EQ(clBuildProgram(program, 0, nullptr, "-Werror", nullptr, nullptr),
            CL_BUILD_PROGRAM_FAILURE);
  EXPECT_THAT(buildLog(program), testing::HasSubstr("error: the device does not have extension"));
  EXPECT_OK(clBuildProgram(program, 0, nullptr, "", nullptr, nullptr));
}

}  // namespace
}  // namespace weft::test
