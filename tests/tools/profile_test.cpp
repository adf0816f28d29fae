#include "compiler/frontend/binary.h"
#include "compiler/instrument/profile_log.h"
#include "compiler/instrument/profiled_code.h"
#include "compiler/serialize.h"
#include "tools/shell.h"

namespace {

using Profile = weft::test::Shell;
using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

// Kernel k takes 1 us for 1,000 work-items, with 4,000 bytes of buffers. Its second argument is
// 500.
std::string recordsOfLaunch(const std::vector<weft::SourceUnit>& units) {
  const weft::ProfiledCode code = {.program = 1, .level = weft::baselineLevel};
  using enum weft::Activity;
  std::string log;
  for (const weft::ProfileRecord& record : std::vector<weft::ProfileRecord>{
           {.activity = keepSource, .subject = 1, .detail = weft::serialize(units)},
           {.activity = loadCode, .kernel = "k", .subject = 2, .detail = weft::serialize(code)},
           {.activity = launch,
            .kernel = "k",
            .globalSize = {1000, 1, 1},
            .localSize = {1, 1, 1},
            .duration = 1000,
            .bytes = 4000,
            .subject = 2,
            .detail = weft::serialize(0, 500)}})
    log += "WeftPrf3" + weft::serialize(record);
  return log;
}

TEST_F(Profile, CountsLaunchesOfThreadsAndChildrenThatNeverCleanUp) {
  const std::string table = run("WEFT_WIDTH=8 weft profile --timeline t launch twice.cl '' untidy");
  EXPECT_THAT(table, ContainsRegex("\ntwice +102 +[0-9.]+ +100.0% +[0-9.]+ +[0-9.]+  8\n"));
  EXPECT_THAT(table, HasSubstr("in 1 build of a program"));
  EXPECT_EQ(run(R"(grep -o '"name":"twice"' t | wc -l)"), "102\n");
  EXPECT_EQ(run(R"(grep -o '"pid":[0-9]*' t | sort -u | wc -l)"), "2\n");
}

TEST_F(Profile, KnowsTheWidthOfCodeFromTheCache) {
  run("WEFT_WIDTH=4 weft run launch twice.cl");
  EXPECT_THAT(run("WEFT_WIDTH=4 weft profile launch twice.cl"), HasSubstr("  4\n"));
  EXPECT_THAT(run("weft cache"), HasSubstr("Entries: 2\n"));
}

TEST_F(Profile, ShowsThePlansThatTuneHasTried) {
  write("long.cl", R"(kernel void hash(global int* a) {
    uint x = a[get_global_id(0)];
    for (int i = 0; i < 20000; ++i) x = x * 5 ^ x >> 7;
    a[get_global_id(0)] = x & 1;
  })");
  const auto plans = ContainsRegex("Plans of hash,.*\n +1\\.00  .*\\(in use\\)");
  EXPECT_THAT(run("for i in 1 2 3; do weft tune launch long.cl '' untidy; done"), plans);
  EXPECT_THAT(run("weft profile launch long.cl"), plans);
  EXPECT_THAT(run("weft tune true"), HasSubstr("No kernel ran for long enough"));
  EXPECT_THAT(run("WEFT_CACHE_SIZE=0 weft tune true", 125), HasSubstr("nowhere to keep"));
}

TEST_F(Profile, EscapesNamesAndSurvivesARecordThatIsCutShort) {
  const weft::ProfileRecord launch = {
      .activity = weft::Activity::launch, .kernel = "a\"\\\n\x1b\xff", .duration = 2'500'000};
  const std::string record = "WeftPrf3" + weft::serialize(launch);
  write("log", record + record + record.substr(0, 40));
  EXPECT_THAT(run("weft profile --from log --timeline t"),
              HasSubstr(R"(a"\\x0a\x1b\xff         2       5.00)"));
  EXPECT_THAT(run("cat t"), HasSubstr("\"name\":\"a\\\"\\\\\\n\\u001b\uFFFD\""));
}

TEST_F(Profile, SaysWhenThereIsNothingToShow) {
  EXPECT_THAT(run("weft profile true"), HasSubstr("no kernel ran"));
  EXPECT_THAT(run("weft profile --from twice.cl", 125), HasSubstr("not written through"));
  EXPECT_EQ(run("weft profile --timeline absent/t echo ran", 125),
            "weft profile: cannot write absent/t: No such file or directory\n");
}

TEST_F(Profile, ReportsOnAProgramThatIsToldToEnd) {
  EXPECT_THAT(run("weft profile sh -c 'launch twice.cl; kill $PPID; exec sleep 60'", 128 + 15),
              ContainsRegex("\ntwice +1 "));
}

TEST_F(Profile, ListsTransfers) {
  EXPECT_THAT(run("weft profile --timeline t launch twice.cl '' untidy"),
              ContainsRegex("\ntransfer +count.*\nread +102 +[0-9.]+ +0.03 "));
  EXPECT_THAT(run("cat t"), HasSubstr(R"("args":{"bytes":256},"cat":"transfer")"));
}

TEST_F(Profile, ExplainsAProgramFromItsRecordsAlone) {
  write("k.cl",
        "kernel void k(global int* a) {\n  a[get_global_id(0)] = a[a[get_local_id(0)] & 63];\n}");
  run("WEFT_WIDTH=4 WEFT_PROFILE=$PWD/log weft run launch k.cl && rm k.cl");
  const std::string text = run("WEFT_WIDTH=4 weft profile --from log --explain --dump out/deep");
  EXPECT_THAT(text, HasSubstr("for a global size of 64x1x1 in groups of 16x1x1.\nIt runs 4 work"));
  EXPECT_THAT(text, HasSubstr("    2      4    a[get_global_id(0)] = a[a["));
  EXPECT_EQ(run("ls out/deep"), "1-k.ll\n1-k.s\n1-k.txt\nprogram-1.cl\nprogram-1.options\n");
  EXPECT_THAT(run("cat out/deep/1-k.ll"), HasSubstr("<4 x i32>"));
  run("weft compile out/deep/program-1.cl");
  EXPECT_THAT(run("weft profile --from log --explain --kernel j"), HasSubstr("No kernel named j"));
  run("weft profile --from log --kernel k", 2);
  EXPECT_THAT(run("weft profile --dump log/out echo ran", 125), HasSubstr("cannot create log/out"));
}

// A sample comes within a millisecond, which no processor's chain of these steps can beat.
TEST_F(Profile, GivesTheTimeOfEachLineAndChangesNoResult) {
  write("k.cl", R"(kernel void k(global int* a) {
    float x = a[get_global_id(0)];
    for (int i = 0; i < TRIPS; ++i) x = STEP;
    a[get_global_id(0)] = x;
  })");
  // The second spends its time in a function of the driver.
  for (const std::string options :
       {"-DTRIPS=1000000 -DSTEP=7/(x+1)", "-DTRIPS=100000 -DSTEP=3*tan(x)"}) {
    const std::string command = " launch k.cl '" + options + "'";
    const std::string text = run("WEFT_TUNE=0 weft profile --explain" + command);
    EXPECT_THAT(text, ContainsRegex("\n *(100|[6-9][0-9])\\.[0-9]% +3 +[0-9]+ +for "));
    EXPECT_THAT(text, HasSubstr(run("weft run" + command)));
  }
}

TEST_F(Profile, CountsTheWorkOfLoopsThatArgumentsBound) {
  write("k.cl", R"(kernel void k(global float* a, int n) {
    for (int i = 0; i < n; ++i) a[get_global_id(0)] = a[i] * 3 + 1;
  })");
  write("log", recordsOfLaunch({{run("cat k.cl")}}));
  EXPECT_THAT(run("weft profile --from log --explain"),
              ContainsRegex("\nk +1000.0 +8.0 +[0-9.]+ +1000.0 +[0-9.]+\n"));
}

TEST_F(Profile, ShowsEachUnitOfALinkedProgramAndHeadersThatAreGone) {
  const std::vector<weft::SourceUnit> units = {
      {"void fill(global int* a) { a[get_global_id(0)] = 1; }"},
      {.text = "#include \"/gone/add.h\"\nvoid fill(global int* a);\n"
               "kernel void k(global int* a, global int* b) { fill(a); add(b); a[0] = 3; }",
       .includedFiles = {
           {"/gone/add.h", "void add(global int* b) { b[get_global_id(0)] += 2; }"}}}};
  write("log", recordsOfLaunch(units));
  const std::string text = run("weft profile --from log --explain");
  for (const char* line : {"void fill(global int* a) {", "void add(", "kernel void k("})
    EXPECT_THAT(text, HasSubstr(line));
}

TEST_F(Profile, KeepsSourceAndNamesAsTextInItsPage) {
  write("<b>.cl",
        "kernel void k(global int* a) {\n"
        "  a[get_global_id(0)] = 1; // </td></script><script>alert('&')</script> \x1b[2J\n"
        "#line 1 \"<img src=x>\"\n"
        "  a[0] += 2;\n}");
  EXPECT_THAT(run("weft profile --explain --html page launch '<b>.cl'"), Not(HasSubstr("\x1b")));
  const std::string page = run("cat page");
  EXPECT_THAT(page, HasSubstr("&lt;/td&gt;&lt;/script&gt;&lt;script&gt;alert(&apos;&amp;&apos;)"));
  EXPECT_THAT(page, HasSubstr("<th>&lt;img src=x&gt;"));
  EXPECT_THAT(page, ContainsRegex("<rect [^>]*><title>k: 1 in "));
  EXPECT_THAT(page, Not(ContainsRegex("<script|<img|<b>|href|https?:")));
}

TEST_F(Profile, ShowsLinesThatADirectiveHasRenumbered) {
  write("k.cl",
        "kernel void k(global int* a) {\n"
        "#line 2000000000\n"
        "  int i = get_global_id(0), next = a[i] + 1;\n"
        "#line 7 \"absent.cl\"\n"
        "  a[i] = next;\n}");
  EXPECT_THAT(run("weft profile --explain --html page launch k.cl"),
              AllOf(ContainsRegex("\n *2000000000 +[0-9]+ +int i = "),
                    ContainsRegex("\n +7 +[0-9]+ +a\\[i\\] = next;")));
}

TEST_F(Profile, NamesKernelsForPerfOnlyWhenAsked) {
  const std::string script =
      "weft run launch twice.cl >/dev/null & map=/tmp/perf-$!.map; wait $!; cat $map && rm $map";
  EXPECT_THAT(run("WEFT_PERF_MAP=1 " + script),
              testing::MatchesRegex("[0-9a-f]{6,} [1-9a-f][0-9a-f]+ twice\n"));
  run(script, 1);
}

}  // namespace
