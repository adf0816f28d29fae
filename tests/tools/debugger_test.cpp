#include "tools/shell.h"

namespace {

using testing::ContainsRegex;
using testing::HasSubstr;

class Debugger : public weft::test::Shell {
 public:
  // Builds the source with -g, and runs it to its end or that of the commands.
  std::string debug(const std::string& source, const std::string& commands) {
    write("k.cl", source);
    write("commands", "set breakpoint pending on\n" + commands);
    // LeakSanitizer cannot work under a debugger.
    return run(
        "ASAN_OPTIONS=$ASAN_OPTIONS:detect_leaks=0 weft run gdb -nx -batch -x commands "
        "--args launch k.cl '-g -cl-std=CL3.0'");
  }
};

TEST_F(Debugger, StopsAtALineAndPrintsVariables) {
  const std::string log = debug(R"(constant int table[2] = {7, 9};
    int square(int x) {
      return x * x;
    }
    kernel void k(global int* a) {
      int i = get_global_id(0);
      float2 pair = (float2)(i, 0.5f);
      struct { int first, second; } both = {i + 1, table[i & 1]};
      a[i] = square(both.first) + pair.x;
    })",
                                R"(break program.cl:9 if i == 41
    run
    print pair
    print both
    print table
    print a[i]
    print __global_id
    step
    backtrace 2
    continue)");
  EXPECT_THAT(log, ContainsRegex("k \\(a=0x[0-9a-f]+\\) at .*program.cl:9\n9\t +a.i. = square"));
  EXPECT_THAT(log, HasSubstr("$1 = {41, 0.5}\n$2 = {first = 42, second = 9}\n$3 = {7, 9}\n"
                             "$4 = 41\n$5 = {41, 0, 0}\n"));
  EXPECT_THAT(log, ContainsRegex("#0 +square \\(x=42\\) at .*program.cl:3\n#1 .* k \\("));
  EXPECT_THAT(log, HasSubstr("sum 91456\n"));
}

TEST_F(Debugger, FollowsAWorkItemAcrossBarriers) {
  const std::string log = debug(R"(int neighbour(local int* tile, int place) {
      barrier(CLK_LOCAL_MEM_FENCE);
      return tile[place ^ 1];
    }
    kernel void k(global int* a) {
      local int tile[16];
      int i = get_global_id(0), mine = 10 * a[i];
      for (int round = 0; round < 3; ++round) {
        tile[i % 16] = mine + round;
        a[i] += neighbour(tile, i % 16);
        barrier(CLK_LOCAL_MEM_FENCE);
      }
    })",
                                R"(break program.cl:3 if __global_id[0] == 18
    run
    print tile[3]
    up
    print mine
    delete
    break program.cl:9 if i == 18
    continue
    print round
    continue
    print round
    print tile[2]
    continue)");
  EXPECT_THAT(log, ContainsRegex("1 = 190\n.*2 = 180\n.*3 = 1\n.*4 = 2\n.5 = 181\n"));
  EXPECT_THAT(log, HasSubstr("sum 62688\n"));
}

TEST_F(Debugger, StopsForEachLaneOfASubGroup) {
  EXPECT_THAT(debug(R"(kernel void k(global int* a) {
      int i = get_global_id(0);
      int sum = sub_group_reduce_add(i);
      a[i] = sum;
    })",
                    "break program.cl:4 if i == 21\nrun\nprint sum\nprint __global_id[0]"),
              HasSubstr("$1 = 376\n$2 = 21\n"));
}

TEST_F(Debugger, StopsAtTheLineOfAFinding) {
  write("past.cl", R"(kernel void past(global int* a) {
      int i = get_global_id(0), place = i == 41 ? 64 : i;
      a[place] = 0;
      a[i] += 1;
    })");
  const std::string log =
      run("ASAN_OPTIONS=$ASAN_OPTIONS:detect_leaks=0 weft check gdb -nx -batch -ex run "
          "-ex 'print __global_id' -ex 'print place' -ex continue --args launch past.cl",
          99);
  EXPECT_THAT(log, ContainsRegex("past \\(a=0x[0-9a-f]+\\) at .*program.cl:3\n3\t +a.place. = 0"));
  EXPECT_THAT(log, HasSubstr("$1 = {41, 0, 0}\n$2 = 64\n"));
  EXPECT_THAT(log, HasSubstr("sum 105\n"));
}

TEST_F(Debugger, ChangesNothingInCheckedMode) {
  write("past.cl", "kernel void past(global int* a) {\n  int i = 64;\n  a[i] = 0;\n}");
  EXPECT_THAT(run("weft check launch twice.cl -g"), HasSubstr("sum 4032\n"));
  EXPECT_THAT(run("weft check launch past.cl -g", 99), HasSubstr(":3:"));
}

}  // namespace
