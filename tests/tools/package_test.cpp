// Installs Weft in each of the ways that docs/installing.md gives, without root.
#include <fmt/core.h>

#include "support/linux/fork.h"
#include "tools/shell.h"

namespace {

using testing::HasSubstr;
using testing::Not;

using Install = weft::test::Shell;

class Package : public weft::test::Shell {
 protected:
  void SetUp() override {
    if (!std::filesystem::exists("/usr/bin/dpkg-shlibdeps")) GTEST_SKIP() << "This is not Debian";
    if (weft::test::isSanitized) GTEST_SKIP() << "A sanitizer needs libraries of its own";
  }

  void make(const std::string& generator) const {
    run(R"(umask 077; "$CPACK" --config "$BUILD/packaging/CPackConfig.cmake" -B "$PWD" -G )" +
        generator);
  }

  void expectLicencesIn(const std::string& prefix) const {
    const std::string folder = prefix + "/share/doc/weft/licences";
    EXPECT_THAT(run("cat " + folder + "/llvm*"), HasSubstr("LLVM Exceptions"));
    EXPECT_THAT(run("cat " + folder + "/common/Apache-2.0"), HasSubstr("TERMS AND CONDITIONS"));
    for (const char* project : {"spirv-tools", "spirv-headers", "fmt", "tbb", "sleef", "opencl"})
      EXPECT_THAT(run("ls " + folder), HasSubstr(project));
  }
};

TEST_F(Install, RegistersTheFinalPathWhereLoadersLook) {
  for (const auto& [prefix, etc] :
       {std::pair{"/usr", "/etc"}, {"/usr/local", "/etc"}, {"/opt/weft", "/opt/weft/etc"}}) {
    run(fmt::format(R"(rm -rf stage
                       DESTDIR=stage "$CMAKE" --install "$BUILD/packaging" --prefix {})",
                    prefix));
    EXPECT_EQ(run(fmt::format("cat stage{}/OpenCL/vendors/weft.icd", etc)),
              run(fmt::format("find stage{} -name libweft.so.0 | sed s/^stage//", prefix)));
    run(fmt::format("test -f stage{}/include/weft/cl_newer.h", prefix));
  }
}

TEST_F(Install, ServesOneUser) {
  run(R"("$CMAKE" --install "$BUILD/packaging" --prefix home; ln -s home/bin/weft link)");
  EXPECT_EQ(run("OCL_ICD_VENDORS=home/etc/OpenCL/vendors launch twice.cl"), "sum 4032\n");
  EXPECT_THAT(run("./link run printenv OCL_ICD_VENDORS"), HasSubstr(path() + "/home/lib"));
  EXPECT_THAT(run("rm -r home/lib*; ./link run true", 125),
              HasSubstr("libweft.so.0 is in neither"));
}

TEST_F(Install, ServesAProgramThatAsksForTheLibraryWithoutAVersion) {
  write("stub.c", "int clGetPlatformIDs(void) { return -1; }");
  write("linked.c", R"(int clGetPlatformIDs(unsigned, void*, unsigned*);
                       int main(void) { unsigned n = 0; clGetPlatformIDs(0, 0, &n); return n; })");
  run(R"(cc -shared stub.c -Wl,-soname,libweft.so -o stub.so && cc linked.c stub.so -o linked &&
         "$CMAKE" --install "$BUILD/packaging" --prefix home)");
  if (!weft::test::isSanitized) run("LD_LIBRARY_PATH=$(echo home/lib*) ./linked", 1);
}

TEST_F(Install, HasAManPageWithEveryCommandAndOption) {
  const std::string missing = run(R"sh(
      sed 's/\\-/-/g' "$BUILD/packaging/weft.1" >page
      for name in $(weft --help | grep -oP '^  \K\w+'); do
        grep -qx ".SS weft $name" page || echo $name
        for option in $(weft $name --help | grep -oP '^  \K-\S+'); do
          grep -qE "^\.B[IR]? $option( |$)" page || echo $option
        done
      done)sh");
  EXPECT_EQ(missing, "");
}

TEST_F(Package, TheDebInstallsAndLeavesNothingBehind) {
  make("DEB");
  EXPECT_EQ(run("dpkg-deb --field weft_*.deb Provides"), "opencl-icd\n");
  const std::string depends = run("dpkg-deb --field weft_*.deb Depends");
  for (const char* needed : {"libc6 (>= ", "libtbb", "libsleef", "libopencl1"})
    EXPECT_THAT(depends, HasSubstr(needed));
  EXPECT_THAT(depends, Not(testing::ContainsRegex("llvm|clang|-dev")));

  EXPECT_EQ(run("dpkg-deb --info weft_*.deb triggers"), "activate-noawait ldconfig\n");
  run("lintian --fail-on error,warning weft_*.deb");

  run("mkdir -p root database/updates; touch root/kept");
  const std::string dpkg = R"(dpkg --instdir="$PWD/root" --admindir="$PWD/database" )"
                           "--log=/dev/null --force-not-root,bad-path,depends,script-chrootless ";
  run(dpkg + "--install weft_*.deb");
  EXPECT_EQ(run("ls root"), "etc\nkept\nusr\n");
  run(R"sh(test -f "root$(cat root/etc/OpenCL/vendors/weft.icd)")sh");
  run("gzip --test root/usr/share/man/man1/weft.1.gz && test -s root/usr/share/doc/weft/copyright");
  EXPECT_EQ(run("root/usr/bin/weft run launch twice.cl"), "sum 4032\n");
  EXPECT_EQ(run("find root/* ! -name kept ! -perm -o=r"), "");
  expectLicencesIn("root/usr");

  run(dpkg + "--remove weft");
  EXPECT_EQ(run("ls -A root"), "kept\n");
}

TEST_F(Package, TheTarballRunsFromAnyFolderOnItsOwnLibraries) {
  make("TGZ");
  run("tar -xf weft-*.tar.gz && mv weft-*/ moved");
  EXPECT_EQ(run("moved/bin/weft run launch twice.cl"), "sum 4032\n");
  EXPECT_EQ(run("find moved -name '*.icd'"), "");
  const std::string libraries = "ldd moved/bin/weft $(find moved -name libweft.so) | grep '=>' | ";
  EXPECT_THAT(run(libraries + "grep /moved/"), HasSubstr("libtbb"));
  run(libraries + "grep -vE '/moved/|lib(c|m|gcc_s|stdc..|z|zstd).so'", 1);
  expectLicencesIn("moved");
}

}  // namespace
