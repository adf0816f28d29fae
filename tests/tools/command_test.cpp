#include "support/cpu_level.h"
#include "support/linux/fork.h"
#include "tools/shell.h"

namespace {

using Command = weft::test::Shell;
using Doctor = weft::test::Shell;
using testing::HasSubstr;
using testing::Not;

TEST_F(Command, HelpsWithEachSubcommand) {
  const std::string overview = run("weft --help");
  for (const std::string name :
       {"run", "check", "profile", "compile", "doctor", "cache", "settings"}) {
    EXPECT_THAT(overview, HasSubstr("\n  " + name));
    EXPECT_THAT(run("weft " + name + " --help"), testing::StartsWith("Usage: weft " + name));
  }
  EXPECT_EQ(run("weft help run"), run("weft run --help"));
  EXPECT_THAT(run("weft settings >/dev/full", 1), HasSubstr("No space left"));
}

TEST_F(Command, NamesAMistakeInItsArguments) {
  EXPECT_THAT(run("weft", 2), HasSubstr("Usage"));
  EXPECT_THAT(run("weft walk", 2), HasSubstr("no command 'walk'"));
  EXPECT_THAT(run("weft run", 2), HasSubstr("no program"));
  EXPECT_THAT(run("weft run --fast true", 2), HasSubstr("no option --fast"));
  EXPECT_THAT(run("weft check --only", 2), HasSubstr("needs a value"));
  EXPECT_THAT(run("weft check --only=bonds true", 2), HasSubstr("'bonds' is no list"));
  EXPECT_THAT(run("weft cache show all", 2), HasSubstr("'all' is one word too many"));
}

TEST_F(Command, ListsTheSettingsThatTheManualHas) {
  EXPECT_THAT(run("WEFT_LOG=errors weft settings"), HasSubstr("WEFT_LOG=errors\n    Prints"));
  EXPECT_EQ(
      run("weft settings | grep -o '^WEFT_[A-Z_]*' | sort"),
      run("grep -oP '^\\| `\\KWEFT_[A-Z_]*' '" WEFT_TESTS_DIR "/../docs/settings.md' | sort"));
}

TEST_F(Command, HasNoLlvmOfItsOwn) {
  run("nm --demangle \"$BUILD/weft\" >symbols && grep -q weft::findDriver symbols");
  run("grep -E ' (llvm|clang)::' symbols", 1);
}

TEST_F(Command, RefusesADriverOfAnotherVersion) {
  write("other.c", "void* weftCommandServices(const char* version) { return 0; }");
  run("cp \"$BUILD/weft\" . && cc -shared other.c -o libweft.so.0");
  EXPECT_THAT(run("./weft compile twice.cl", 1), HasSubstr("is not of this command's version"));
  EXPECT_THAT(run("./weft doctor", 1), HasSubstr("is not of this command's version"));
}

TEST_F(Command, RunsAProgramWithNoRegistration) {
  run("launch twice.cl", 7);
  EXPECT_EQ(run("weft run -- launch twice.cl"), "sum 4032\n");
  EXPECT_EQ(run("weft run echo --help me"), "--help me\n");
}

TEST_F(Command, RunsAProgramAsOnAGpu) {
  EXPECT_EQ(run("weft run --as gpu printenv WEFT_DEVICE_TYPE WEFT_LOG"), "gpu\nhints\n");
  EXPECT_THAT(run("weft check --as=gpu launch twice.cl"), HasSubstr("sum 4032\n"));
  EXPECT_THAT(run("weft run --as fpga true", 2), HasSubstr("--as takes cpu or gpu"));
}

// The runs share a disk cache.
TEST_F(Command, CompilesAnewWhenASettingChangesTheCode) {
  write("size.cl",
        "kernel void k(global int* a) { a[get_global_id(0)] = N * get_max_sub_group_size(); }");
  const std::string launch = " weft run launch size.cl -DN=1";
  EXPECT_EQ(run(launch), "sum 1024\n");
  EXPECT_EQ(run("WEFT_SUB_GROUP_SIZE=8" + launch), "sum 512\n");
  EXPECT_EQ(run("WEFT_BUILD_OPTIONS='-D N=3'" + launch), "sum 3072\n");
  EXPECT_THAT(run("WEFT_BUILD_OPTIONS=-quick" + launch, 7), HasSubstr("in WEFT_BUILD_OPTIONS"));
}

TEST_F(Command, PassesOnHowTheProgramEnded) {
  for (const std::string subcommand : {"weft run", "weft check", "weft profile"}) {
    run(subcommand + " sh -c 'exit 42'", 42);
    run(subcommand + " sh -c 'kill -TERM $$'", 128 + 15);
    EXPECT_THAT(run(subcommand + " ./absent", 127), HasSubstr("cannot run ./absent"));
    run(subcommand + " ./twice.cl", 126);
  }
}

TEST_F(Command, ShowsAndClearsTheCache) {
  EXPECT_THAT(run("weft cache"), HasSubstr("Entries: 0\n"));
  run("weft run launch twice.cl && touch cache/weft/notes");
  EXPECT_THAT(run("weft cache show"), HasSubstr("Entries: 2\n"));
  EXPECT_THAT(run("weft cache clear"), HasSubstr("Removed 2 entries"));
  EXPECT_EQ(run("ls cache/weft"), "notes\n");
}

TEST_F(Doctor, PassesASoundInstallation) {
  const std::string report = run("cp \"$BUILD/vendors/weft.icd\" vendors; weft doctor");
  EXPECT_THAT(report, HasSubstr("lists \"Weft\""));
  EXPECT_THAT(report, Not(HasSubstr("warning")));
}

TEST_F(Doctor, FindsWhatIsWrongWithTheRegistration) {
  EXPECT_THAT(run("weft doctor", 1), HasSubstr("vendors takes the place of /etc/OpenCL/vendors"));
  write("vendors/weft.icd", path() + "/libweft.so\n");
  EXPECT_THAT(run("weft doctor", 1), HasSubstr("No such file"));
  // The dynamic linker crashes on a library that is cut short.
  EXPECT_THAT(run("head -c 9999 \"$BUILD/libweft.so\" >libweft.so; weft doctor", 1),
              HasSubstr("libweft.so, which does not load"));
  write("vendors/weft.icd", path() + "/libweft.so\r\n");
  EXPECT_THAT(run("weft doctor", 1), HasSubstr("carriage return"));
}

// The system's loader stands in for both, and so has to be told where to look.
TEST_F(Doctor, FollowsTheLoaderOfAnEnvironment) {
  if (weft::test::isSanitized) GTEST_SKIP() << "a sanitizer's dlopen has another $ORIGIN";
  run(R"sh(mkdir -p env/bin env/lib && cp "$BUILD/weft" env/bin && cp "$BUILD/libweft.so.0" env/lib
           cp "$(ldd "$(command -v launch)" | grep -o '/.*/libOpenCL.so.1')" .)sh");
  const std::string libs = "env/lib/python3.13/site-packages/pyopencl/.libs";
  run("mkdir -p " + libs + " && cp libOpenCL.so.1 " + libs + "/libOpenCL-1234.so.1");
  write(libs + "/weft.icd", "$ORIGIN/../../../../../lib/libweft.so.0\n");
  std::string report = run("OCL_ICD_VENDORS=" + libs + " env/bin/weft doctor");
  EXPECT_THAT(report, HasSubstr("libOpenCL-1234.so.1"));
  EXPECT_THAT(report, Not(HasSubstr("warning")));

  run("mkdir env/conda-meta && cp libOpenCL.so.1 env/lib");
  report = run("env -u OCL_ICD_VENDORS env/bin/weft doctor", 1);
  EXPECT_THAT(report, HasSubstr("No .icd file in " + path() + "/env/etc/OpenCL/vendors"));
}

TEST_F(Doctor, FindsABrokenLoader) {
  write("libOpenCL.so.1", "");
  EXPECT_THAT(run("LD_LIBRARY_PATH=. weft doctor", 1), HasSubstr("There is no ICD loader"));
}

TEST_F(Doctor, FindsBadSettingsAndAnUnusableCache) {
  run("cp \"$BUILD/vendors/weft.icd\" vendors");
  EXPECT_THAT(run("WEFT_WIDTH=3 weft doctor", 1), HasSubstr("PROBLEM  WEFT_WIDTH=3 is ignored"));
  EXPECT_THAT(run("WEFT_CPU=sse2 weft doctor", 1),
              HasSubstr(weft::isAArch64 ? "is ignored" : "below the baseline"));
  EXPECT_THAT(run("WEFT_CHEK=1 weft doctor"), HasSubstr("WEFT_CHEK is no setting"));
  EXPECT_THAT(run("mkdir -p -m 777 cache/weft; weft doctor"), HasSubstr("others can write"));
}

}  // namespace
