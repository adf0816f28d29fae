#include "support/cpu_level.h"
#include "support/rig.h"
#include "tools/shell.h"

namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

using Compile = weft::test::Shell;

class CompileForX86 : public weft::test::Shell {
 protected:
  void SetUp() override {
    if (weft::isAArch64) GTEST_SKIP() << "this build writes no code for x86-64";
  }

  // The body starts on line 3.
  std::string explain(const std::string& body, const std::string& settings = "WEFT_WIDTH=8") {
    write("k.cl",
          "kernel void k(global float* a, global float* b, global int* c, int n) {\n"
          "  int i = get_global_id(0);\n" +
              body + "\n}\n");
    return run(settings + " weft compile --explain --cpu avx2 k.cl");
  }
};

TEST_F(Compile, WritesTheBinaryThatTheDriverWould) {
  write("kernels/factor.h", "#define FACTOR 3\n");
  write("kernels/add.cl",
        "#include \"factor.h\"\n"
        "kernel void add(global int* a) { a[0] = a[0] * FACTOR + TERM; }");
  run("weft compile kernels/add.cl --options -DTERM=1 && rm -r kernels");
  const std::string binary = run("cat add.bin");

  const weft::test::Rig rig;
  const weft::test::ProgramHandle program = rig.loadBinary(binary);
  ASSERT_EQ(clBuildProgram(program.get(), 0, nullptr, "", nullptr, nullptr), CL_SUCCESS);
  EXPECT_TRUE(weft::test::Rig::binaryOf(program.get()) == binary);
  const weft::test::KernelHandle kernel(clCreateKernel(program.get(), "add", nullptr));
  std::vector<int> values = {5};
  rig.run(kernel.get(), {1}, values);
  EXPECT_EQ(values[0], 16);
}

TEST_F(CompileForX86, WritesIrAndAssembly) {
  EXPECT_THAT(run("WEFT_WIDTH=8 weft compile twice.cl --emit=ir"), HasSubstr("load <8 x i32>"));
  EXPECT_THAT(run("weft compile twice.cl --emit asm --cpu avx512 -o s; cat s"), HasSubstr("%zmm"));
}

TEST_F(Compile, TakesSpirv) {
  if (run("printf %s \"$CLANG\"").empty()) GTEST_SKIP() << "no Clang here writes SPIR-V";
  run("\"$CLANG\" --target=spirv64 -c twice.cl -o twice.spv && weft compile twice.spv");
  EXPECT_THAT(run("head -c 8 twice.bin"), "WeftProg");
  EXPECT_THAT(run("weft compile twice.spv --explain"), HasSubstr("work-items at a time"));
}

TEST_F(Compile, SaysWhatIsWrong) {
  write("bad.cl", "\nkernel void k() { x; }");
  EXPECT_THAT(run("weft compile bad.cl", 1), HasSubstr("bad.cl:2:19: error"));
  EXPECT_THAT(run("weft compile absent.cl", 1), HasSubstr("absent.cl: No such file"));
  EXPECT_THAT(run("weft compile twice.cl --options=-fast", 1), HasSubstr("\"-fast\""));
  EXPECT_THAT(run("weft compile twice.cl --explain --kernel k", 1), HasSubstr("kernels are twice"));
  EXPECT_THAT(run("weft compile twice.cl -o /dev/full", 1), HasSubstr("No space left"));
  for (const char* option : {"--emit=exe", "--cpu=avx2", "--explain --cpu=sse2",
                             "--explain --global=0", "--explain --local=1,2,3,4", "-o ./twice.cl"})
    run(std::string("weft compile twice.cl ") + option, 2);
  write("fixed.cl", "kernel __attribute__((reqd_work_group_size(8, 4, 1))) void k() {}");
  EXPECT_THAT(run("weft compile fixed.cl --explain --local 64", 2), HasSubstr("size of 8x4x1"));
  EXPECT_THAT(run("weft compile twice.cl -o b; weft compile b", 1), HasSubstr("binary already"));
  EXPECT_THAT(run("ls"), Not(HasSubstr(".bin")));
}

TEST_F(CompileForX86, ExplainsEachLineAndPointsAtItsAccesses) {
  const std::string text = explain("  a[i] = b[c[i]] + b[n];");
  EXPECT_THAT(text, HasSubstr("It runs 8 work-items at a time"));
  EXPECT_THAT(text, HasSubstr(R"(
    3      8    a[i] = b[c[i]] + b[n];
                     ^ vector store
                       ^ gather: the address depends on a value that is loaded on line 3
                         ^ vector load
                                 ^ one load for all lanes
)"));
}

TEST_F(CompileForX86, ExplainsGathersAndScatters) {
  EXPECT_THAT(explain("a[i] = b[i * 100];"), HasSubstr("gather: work-items lie 400 bytes apart"));
  EXPECT_THAT(explain("int row = i * n;\na[row] = 1;"),
              ContainsRegex("scatter: work-items lie a run-time distance apart.* on line 3"));
  EXPECT_THAT(explain("a[i] = b[i * 2];"), HasSubstr("shuffles, for a stride of 8 bytes"));
}

TEST_F(CompileForX86, ExplainsDivergenceAndCodeAfterABarrier) {
  EXPECT_THAT(explain("while (a[i] > 1)\na[i] = sqrt(a[i]);"), HasSubstr("divergent loop"));
  EXPECT_THAT(explain("a[i] = 1;\nbarrier(CLK_GLOBAL_MEM_FENCE);\nif (c[i])\nb[i] = a[c[i]];"),
              ContainsRegex("if .c.i..\n.*divergent branch.*\n    6      8  b.*gather"));
}

TEST_F(Compile, TakesSizesAsItPrintsThem) {
  for (const std::string sizes : {"--global 16x64x8 --local 4x2", "--global 16,64,8 --local 4,2"})
    EXPECT_THAT(run("weft compile twice.cl --explain " + sizes),
                HasSubstr("size of 16x64x8 in groups of 4x2x1"));
  for (const std::string size : {"16x", "x16", "0x10", "1x2x3x4"})
    run("weft compile twice.cl --explain --global " + size, 2);
}

TEST_F(CompileForX86, NamesTheObstacleThatLiesDeepestInLoops) {
  EXPECT_THAT(
      explain(
          "float sum = b[c[i]];\nfor (int j = 0; j < n; ++j)\nsum += b[c[i + j]];\na[i] = sum;"),
      HasSubstr("It is slowed by the gather on line 5."));
  EXPECT_THAT(
      explain(
          "int old;\ndo old = c[i & 7]; while (atomic_cmpxchg(c + (i & 7), old, old * 3) != old);"),
      HasSubstr("slowed by the atomic on line 4."));
}

TEST_F(Compile, NamesTheLimitThatKeepsAKernelScalar) {
  EXPECT_THAT(run("weft compile twice.cl --explain --global 1"), HasSubstr("too few work-items"));
  write("k.cl",
        "kernel void k(global int* a) { int t[200000] = {}; t[a[0]] = 1; a[1] = t[a[2]]; }");
  EXPECT_THAT(run("weft compile k.cl --explain"), HasSubstr("bytes of private memory"));
}

TEST_F(CompileForX86, SaysWhyAFasterPacketIsPassedOver) {
  std::string source = "kernel void k(global int* a) { int x = a[get_local_id(0)];\n";
  for (int i = 1; i <= 200; ++i) source += fmt::format("if (x & {0}) x = a[x + {0}];\n", i);
  write("k.cl", source + "a[get_global_id(0)] = x; }");
  EXPECT_THAT(run("weft compile k.cl --explain --cpu avx2 --global 8192 --local 128"),
              ContainsRegex("one work-item at a time.\n.*\n.*worth the packet's time to compile"));
}

TEST_F(CompileForX86, ExplainsWhyAKernelStaysScalar) {
  const std::string text =
      explain("while (atomic_xchg(c, 1));\na[0] += i;\natomic_xchg(c, 0);", "");
  EXPECT_THAT(text, HasSubstr("one work-item at a time.\nA loop on line 3 may wait on an atomic"));
  EXPECT_THAT(text, HasSubstr("^ suspected wait"));
  EXPECT_THAT(explain("a[i] = 1;", ""), HasSubstr("Estimated cycles"));
}

}  // namespace
