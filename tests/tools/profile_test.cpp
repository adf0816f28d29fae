#include "compiler/instrument/profile_log.h"
#include "compiler/serialize.h"
#include "tools/shell.h"

namespace {

using Profile = weft::test::Shell;
using testing::ContainsRegex;
using testing::HasSubstr;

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
  const std::string record = "WeftPrf2" + weft::serialize(launch);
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

TEST_F(Profile, NamesKernelsForPerfOnlyWhenAsked) {
  const std::string script =
      "weft run launch twice.cl >/dev/null & map=/tmp/perf-$!.map; wait $!; cat $map && rm $map";
  EXPECT_THAT(run("WEFT_PERF_MAP=1 " + script),
              testing::MatchesRegex("[0-9a-f]{6,} [1-9a-f][0-9a-f]+ twice\n"));
  run(script, 1);
}

}  // namespace
