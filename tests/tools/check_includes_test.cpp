#include "tools/shell.h"

namespace {

using testing::HasSubstr;

class CheckIncludes : public weft::test::Shell {
 protected:
  CheckIncludes() {
    write("src/api/call.h", "#include \"runtime/queue.h\"\n");
    write("src/runtime/queue.h",
          "#include \"compiler/variants/executable.h\"\n#include \"exec/crew.h\"\n");
    write("src/exec/crew.h", "#include <vector>\n");
    write("src/exec/crew.cpp", "#include <oneapi/tbb/task_arena.h>\n");
    write("src/compiler/variants/executable.h", "");
    write("src/compiler/lower/pass.h", "#include <llvm/IR/Module.h>\n");
  }

  std::string check(int expectedExitCode) const {
    return run("'" WEFT_TESTS_DIR "/../scripts/check-includes' .", expectedExitCode);
  }

  std::string complaintAbout(const std::string& file, const std::string& header) const {
    write(file, "\n#include " + header + "\n");
    const std::string complaint = check(1);
    std::filesystem::remove(path() + "/" + file);
    return complaint;
  }
};

TEST_F(CheckIncludes, PassesThoseThatRunDownwards) { EXPECT_EQ(check(0), ""); }

TEST_F(CheckIncludes, CatchesOneThatRunsUpOrAcross) {
  EXPECT_THAT(complaintAbout("src/runtime/a.cpp", "\"api/call.h\""),
              HasSubstr("src/runtime/a.cpp:2: cannot include api/call.h"));
  EXPECT_THAT(complaintAbout("src/support/a.h", "\"../exec/crew.h\""), HasSubstr("is above"));
  EXPECT_THAT(complaintAbout("src/compiler/target/a.h", "<exec/crew.h>"), HasSubstr("is beside"));
  EXPECT_THAT(complaintAbout("src/compiler/analysis/a.h", "\"compiler/lower/pass.h\""),
              HasSubstr("'lower' is above 'analysis'"));
  EXPECT_THAT(complaintAbout("src/compiler/a.h", "\"compiler/variants/executable.h\""),
              HasSubstr("'variants' is above"));
}

TEST_F(CheckIncludes, KeepsLibrariesInTheirLayers) {
  EXPECT_THAT(complaintAbout("src/compiler/a.h", "<tbb/task.h>"), HasSubstr("only be seen in"));
  EXPECT_THAT(complaintAbout("icd/a.cpp", "\"compiler/lower/pass.h\""),
              HasSubstr("llvm/IR/Module.h may only be seen in"));
}

TEST_F(CheckIncludes, KeepsTheSystemInItsLayer) {
  write("src/os/memory.cpp", "#include <sys/mman.h>\n");
  EXPECT_EQ(check(0), "");
  EXPECT_THAT(complaintAbout("src/runtime/a.cpp", "<sys/mman.h>"), HasSubstr("belongs in src/os"));
  EXPECT_THAT(complaintAbout("src/exec/a.cpp", "<pthread.h>"), HasSubstr("belongs in src/os"));
  write("src/compiler/a.cpp", "const int process = getpid();\n");
  EXPECT_THAT(check(1), HasSubstr("src/compiler/a.cpp:1: getpid belongs in src/os"));
}

TEST_F(CheckIncludes, AsksWhereANewFolderBelongs) {
  EXPECT_THAT(complaintAbout("src/compiler/new/a.h", "<vector>"), HasSubstr("'new' has no place"));
}

}  // namespace
