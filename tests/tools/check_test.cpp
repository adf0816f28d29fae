#include "tools/shell.h"

namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class Check : public weft::test::Shell {
 public:
  Check() {
    write("past.cl",
          "kernel void past(global int* a) {\n"
          "  a[get_global_id(0) + 64] = 0;  // \"<b>{0}\xff\n"
          "}");
  }
};

TEST_F(Check, EndsWithWhatWasCheckedAndFound) {
  EXPECT_EQ(run("weft check launch twice.cl"),
            "sum 4032\nweft check: checked 1 launch of 1 kernel for all faults; found 0 errors and "
            "0 warnings\n");
  EXPECT_THAT(run("weft check sh -c 'launch past.cl; launch twice.cl; true'", 99),
              HasSubstr("2 launches of 2 kernels for all faults; found 1 error and 0 warnings (1 "
                        "out-of-bounds)"));
}

TEST_F(Check, FailsIfNothingWasLaunched) {
  EXPECT_THAT(run("weft check true", 98), HasSubstr("true launched no kernel on Weft"));
}

TEST_F(Check, GoesOnAfterAFindingUnlessToldToStop) {
  EXPECT_THAT(run("weft check launch past.cl", 99), HasSubstr("sum 2016\n"));
  EXPECT_THAT(run("weft check --stop launch past.cl", 99), Not(HasSubstr("sum ")));
}

TEST_F(Check, ReportsOnALaunchThatNeverEnds) {
  write("stuck.cl", R"(kernel void stuck(volatile global int* a) {
    a[64] = 0;
    while (a[0] == 0) {}
  })");
  EXPECT_THAT(run("weft check --only bounds --log log launch stuck.cl & "
                  "until [ -s log ] || ! kill -0 $!; do sleep 0.1; done; kill $!; wait $!",
                  99),
              HasSubstr("1 out-of-bounds"));
}

TEST_F(Check, MakesOnlyTheChecksThatAreAskedFor) {
  write("race.cl", "kernel void race(global int* a) { a[0] = get_global_id(0); }");
  run("weft check launch race.cl", 99);
  run("weft check --only=bounds launch race.cl");
  run("weft check --only=races,bounds launch past.cl", 99);
}

TEST_F(Check, WritesTheLogThatTheUserNames) {
  run("WEFT_CHECK_LOG=first weft check launch past.cl", 99);
  run("echo old >second; weft check --log second sh -c 'cd /; launch \"$OLDPWD\"/past.cl'", 99);
  EXPECT_THAT(run("cat first"), HasSubstr("<source>:2:28: error"));
  EXPECT_EQ(run("cat first"), run("cat second"));
}

TEST_F(Check, SavesSourceThatCameFromAString) {
  run("cmp past.cl $(weft check launch past.cl 2>&1 | sed -n 's/.* is saved as //p')");
}

TEST_F(Check, SuppressesByKindKernelAndLine) {
  const auto checkWith = [&](const std::string& rules, int exitCode) {
    write("rules", rules);
    return run("weft check --suppress rules launch past.cl", exitCode);
  };
  for (const char* rule : {"out-of-bounds", "# Known\n\n* pa* 2  # Why", "out-* * <source>:2"})
    EXPECT_THAT(checkWith(rule, 0), AllOf(HasSubstr("; 1 suppressed"), Not(HasSubstr("error:"))));
  for (const char* rule : {"race", "* other", "* past 3", "* past other.cl:2"}) checkWith(rule, 99);
  EXPECT_THAT(checkWith("race\nbonds", 2), HasSubstr("rules:2: 'bonds' is no kind"));
  EXPECT_THAT(run("weft check --suppress absent true", 2), HasSubstr("cannot read absent"));
}

TEST_F(Check, ReadsSuppressionsFromWindowsAndPlacesWithSpaces) {
  write("rules", "\xEF\xBB\xBF# Known\r\nout-of-bounds * \"my kernel.cl:2\"\r\n");
  run("(echo '#line 1 \"my kernel.cl\"'; cat past.cl) >named.cl");
  run("weft check --suppress rules launch named.cl");
  run("weft check --suppress rules launch past.cl", 99);
}

TEST_F(Check, HidesNoOtherFaultBehindASuppressedOne) {
  write("rules", "out-of-bounds * 3");
  write("item.cl", R"(kernel void k(global int* a) {
    int i = get_global_id(0);
    int next = a[i + 1];
    if (i == 63) a[1000] = next;
  })");
  EXPECT_THAT(run("weft check --only bounds --suppress rules launch item.cl", 99),
              HasSubstr("<source>:4:26: error: out-of-bounds write"));
  write("calls.cl", R"(void put(global int* at) { *at = 1; }
  kernel void k(global int* a) {
    put(a + 64);
    put(a + 65);
  })");
  EXPECT_THAT(run("weft check --suppress rules launch calls.cl", 99),
              AllOf(HasSubstr("called at <source>:4:"), HasSubstr("; 1 suppressed")));
}

TEST_F(Check, TakesSettingsWhereNoOptionIsGiven) {
  write(
      "nan.cl",
      "kernel void k(global int* a) { a[get_global_id(0)] *= isnan(0.f / a[get_global_id(0)]); }");
  EXPECT_THAT(run("WEFT_CHECK=all,nans weft check launch nan.cl", 99), HasSubstr("(1 nan)"));
  run("WEFT_CHECK=all,nans weft check --only all launch nan.cl");
  run("WEFT_CHECK=0 weft check launch past.cl", 99);
  const std::string elsewhere = " weft check sh -c 'mkdir -p sub; cd sub; launch ../past.cl'";
  write("rules", "out-of-bounds");
  run("WEFT_CHECK_SUPPRESS=rules" + elsewhere);
  run("WEFT_CHECK_LOG=log" + elsewhere, 99);
  EXPECT_THAT(run("cat log"), HasSubstr("[out-of-bounds]"));
}

TEST_F(Check, KeepsSourceAndNamesAsText) {
  write("odd.cl", "kernel void k(global int* a) {\r/* \u00e9\x1b[2J */ a[64] = 0;\r}");
  EXPECT_THAT(run("weft check launch odd.cl", 99), HasSubstr("    2 | /* \u00e9?[2J */ a[64] = 0;\n"
                                                             "      |                   ^\n"));
  run(R"((printf '%s\n' '#line 1 "a\n::error::b"'; cat past.cl) >named.cl)");
  EXPECT_THAT(run("weft check launch named.cl", 99), HasSubstr("weft: a?::error::b:2:28: error"));
}

TEST_F(Check, FiltersByKernel) {
  const std::string both = " sh -c 'launch past.cl; launch twice.cl'";
  EXPECT_THAT(run("weft check --kernel 'x,tw*'" + both), HasSubstr("1 launch of 1 kernel"));
  run("weft check --kernel past" + both, 99);
  EXPECT_THAT(run("weft check --kernel mistyped" + both, 98), HasSubstr("no such kernel"));
}

TEST_F(Check, WritesSarif) {
  run("weft check --sarif out.sarif launch past.cl", 99);
  write("read.py", R"(import json
run = json.load(open("out.sarif"))["runs"][0]
[result] = run["results"]
place = result["locations"][0]["physicalLocation"]
assert place["artifactLocation"] == run["artifacts"][0]["location"]
print(result["ruleId"], result["level"], place["region"]["startLine"],
      ascii(place["contextRegion"]["snippet"]["text"][-10:]))
)");
  EXPECT_THAT(run("python3 read.py"),
              AllOf(HasSubstr("out-of-bounds error 2 "), HasSubstr("\"<b>{0}")));
}

TEST_F(Check, NamesAHeaderOnceAndFromItsOwnFolder) {
  run("mkdir -p sub/headers; cp past.cl sub/headers/past.h; echo '#include <past.h>' >sub/k.cl");
  EXPECT_THAT(run("weft check --sarif out.sarif sh -c "
                  "'cd sub; launch k.cl -Iheaders; launch k.cl -Iheaders'",
                  99),
              HasSubstr("2 launches of 1 kernel for all faults; found 1 error "));
  EXPECT_EQ(run(R"(grep -o '"uri.*' out.sarif)"), "\"uri\": \"sub/headers/past.h\"\n");
}

TEST_F(Check, ReportsLeaksAtExit) {
  EXPECT_THAT(run("weft check launch twice.cl '' leaky", 99),
              HasSubstr("clCreateBuffer: warning: 3 memory objects from this call were not "
                        "released at exit [leak]"));
  run("weft check --allow-warnings launch twice.cl '' leaky");
  write("rules", "leak * clCreateBuffer");
  run("weft check --suppress rules launch twice.cl '' leaky");
}

TEST_F(Check, WarnsOfAGpusLimits) {
  write("large.cl", R"(kernel void large(global int* a) {
    local int table[13000];
    table[get_local_id(0)] = 1;
    barrier(CLK_LOCAL_MEM_FENCE);
    a[get_global_id(0)] = table[0];
  })");
  run("weft check launch large.cl");
  EXPECT_THAT(run("weft check --as gpu launch large.cl", 99),
              HasSubstr("52000 bytes of local memory, and many GPUs allow 49152 [gpu-limit]"));
}

}  // namespace
