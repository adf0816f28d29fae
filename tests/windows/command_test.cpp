// The weft command, which lies beside this program.
#include <gmock/gmock.h>

#include <filesystem>

#include "os/windows/modules.h"
#include "support/temporary_folder.h"

namespace weft::test {
namespace {

using testing::HasSubstr;

struct Outcome {
  std::string output;
  int status;
};

const std::filesystem::path folder = std::filesystem::path(pathOf(nullptr)).parent_path();

Outcome weft(const std::string& words) {
  const std::string line = "\"\"" + (folder / "weft.exe").string() + "\" " + words + " 2>&1\"";
  std::FILE* pipe = _popen(line.c_str(), "r");  // NOLINT(bugprone-command-processor)
  std::string output;
  for (int c = 0; (c = std::fgetc(pipe)) != EOF;) output += static_cast<char>(c);
  return {output, _pclose(pipe)};
}

// A real machine's registry is not the test's to change.
TEST(Command, RegistersTheDriverAndTakesItBack) {
  if (!GetProcAddress(GetModuleHandleW(L"ntdll.dll"), "wine_get_version")) GTEST_SKIP();
  const auto isRegistered = [] {
    DWORD value = 1;
    DWORD size = sizeof value;
    RegGetValueW(HKEY_LOCAL_MACHINE, LR"(SOFTWARE\Khronos\OpenCL\Vendors)",
                 (folder / "weft.dll").c_str(), RRF_RT_REG_DWORD, nullptr, &value, &size);
    return value == 0;
  };
  EXPECT_EQ(weft("register").status, 0);
  EXPECT_TRUE(isRegistered());
  EXPECT_THAT(weft("doctor").output, HasSubstr("The registry names the driver"));
  EXPECT_EQ(weft("unregister").status, 0);
  EXPECT_FALSE(isRegistered());
  EXPECT_THAT(weft("doctor").output, HasSubstr("Run `weft register`"));
}

TEST(Command, WritesTheSameBinaryToStdoutAndTakesFoldersWithBackslashes) {
  const TemporaryFolder place;
  place.write("inc/v.h", "#define V X\n");
  place.write("k.cl", "#include <v.h>\nkernel void k(global int* a) { *a = V; }\n");
  const std::filesystem::path before = std::filesystem::current_path();
  std::filesystem::current_path(place.path());
  const std::string compile = R"(compile --options "-I .\inc\ -DX=1" k.cl -o )";
  EXPECT_EQ(weft(compile + "named.bin").status, 0);
  EXPECT_EQ(weft(compile + "- > piped.bin").status, 0);
  EXPECT_EQ(std::filesystem::file_size("piped.bin"), std::filesystem::file_size("named.bin"));
  std::filesystem::current_path(before);
}

TEST(Command, RunsAProgramWithItsWordsAndGivesItsStatus) {
  EXPECT_EQ(weft("run cmd /c exit 7").status, 7);
  EXPECT_THAT(weft("run cmd /c set OCL_ICD_FILENAMES").output, HasSubstr("weft.dll"));
  EXPECT_THAT(weft(R"(run weft "a \"b\\\" c\\")").output, HasSubstr(R"('a "b\" c\')"));
  EXPECT_EQ(weft("run no-such-program").status, 127);
  EXPECT_THAT(weft("run script.BAT").output, HasSubstr("batch file"));
}

}  // namespace
}  // namespace weft::test
