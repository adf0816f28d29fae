// What a kernel's printf writes and returns.
#include <clocale>
#include <iterator>
#include <sstream>

#include "support/fixture.h"
#include "support/temporary_folder.h"

namespace weft::test {
namespace {

using testing::ElementsAre;

class Printf : public Fixture {
 protected:
  // The kernel's body has `out`, with one element for each work-item.
  std::string outputOf(const std::string& body, size_t items = 1) {
    const KernelHandle kernel = buildKernel(
        "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\nkernel void k(global int* out) {" + body +
        "}");
    out.assign(items, 7);
    testing::internal::CaptureStdout();
    run(kernel.get(), {items}, out);
    return testing::internal::GetCapturedStdout();
  }

  std::vector<int> out;
};

TEST_F(Printf, FormatsScalarsAndReturnsZero) {
  EXPECT_EQ(
      outputOf(R"(
      out[0] = printf("%d %5u|%-4x|%#o %+ld %hhd %hu %zu %c%%\n", -1, 2, 255, 8, 1L << 40, 255, -1,
                      sizeof(long), 'x');
      printf("%.2f %8.1e %G %a %F [%5.2s] %s", 1.5f, 250.0, 1e-10, (half)0.5f, INFINITY, "abc", "");)"),
      "-1     2|ff  |010 +1099511627776 -1 65535 8 x%\n1.50  2.5e+02 1E-10 0x1p-1 INF [   ab] ");
  EXPECT_THAT(out, ElementsAre(0));
}

TEST_F(Printf, FormatsVectors) {
  EXPECT_EQ(outputOf(R"(
      printf("%v2hlu %#v3hhx %v2hd %v2ld ", (uint2)(1, 2), (uchar3)(250, 1, 0), (short2)(-3, 4),
             (long2)(LONG_MIN, 0));
      printf("%4.1v2hlf %v2hg %.0v8lf", (float2)(1, -2), (half2)(0.25f, 3), (double8)5);)"),
            "1,2 0xfa,0x1,0 -3,4 -9223372036854775808,0  1.0,-2.0 0.25,3 5,5,5,5,5,5,5,5");
}

TEST_F(Printf, IgnoresTheHostsLocale) {
#ifdef _WIN32
  ASSERT_TRUE(std::setlocale(LC_NUMERIC, "German"));
#else
  // Few machines have a second locale installed, so the test compiles its own.
  const TemporaryFolder folder;
  folder.write("characters", "CHARMAP\n<U002C> \\x2c\nEND CHARMAP\n");
  folder.write("rules", "LC_NUMERIC\ndecimal_point \"<U002C>\"\nEND LC_NUMERIC\n");
  const std::string command = "localedef --quiet -c -f ./characters -i ./rules ./comma";
  // NOLINTNEXTLINE(bugprone-command-processor)
  std::system(fmt::format("cd '{}' && {}", folder.path(), command).c_str());
  setenv("LOCPATH", folder.path().c_str(), 1);
  ASSERT_TRUE(std::setlocale(LC_NUMERIC, "comma"));
  unsetenv("LOCPATH");
#endif
  EXPECT_EQ(outputOf(R"(printf("%.1f", out[0] + 0.5f);)"), "7.5");
  EXPECT_STREQ(std::localeconv()->decimal_point, ",");
  std::setlocale(LC_NUMERIC, "C");
}

TEST_F(Printf, LosesNothingBeyondTheBufferSizeThatTheDeviceReports) {
  const auto size = info<size_t>(clGetDeviceInfo, device, CL_DEVICE_PRINTF_BUFFER_SIZE);
  EXPECT_EQ(outputOf(R"(out[get_global_id(0)] = printf("%65536d", 1);)", 64).size(), 4 * size);
  EXPECT_THAT(out, testing::Each(0));
  EXPECT_EQ(outputOf(R"(printf("%65537d", 1);)"), "%65537d");
}

TEST_F(Printf, RunsOnceForEachActiveWorkItemWithItsOwnFormat) {
  std::istringstream text(outputOf(R"(
      int i = get_global_id(0);
      if (i % 9 == 1) printf(i % 2 ? "odd%d " : "even%d ", i);)",
                                   37));
  EXPECT_THAT(std::vector<std::string>(std::istream_iterator<std::string>(text), {}),
              testing::UnorderedElementsAre("odd1", "even10", "odd19", "even28"));
}

TEST_F(Printf, ShowsAConversionThatDoesNotFitAndReturnsMinusOne) {
  EXPECT_EQ(
      outputOf(R"(out[0] = printf("%s %f %v4hld %n %d %99999999999d %d %", 1, 2, (int2)3, 4, 5);)"),
      "%s %f %v4hld %n 5 %99999999999d %d %");
  EXPECT_THAT(out, ElementsAre(-1));
}

}  // namespace
}  // namespace weft::test
