// Async copies, their events, and the functions of sub-groups.
#include "checks/checked.h"

namespace weft::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

using Collectives = Checked;

constexpr std::string_view copy = "event_t e = async_work_group_copy(tile, in, 32, 0);";
constexpr std::string_view wait = "wait_group_events(1, &e);";

std::string between(std::string_view code) { return std::string(copy).append(code).append(wait); }

TEST_F(Collectives, AllowChainedAndOverlappingCopies) {
  EXPECT_EQ(reportsOfBody("event_t e = 0; for (int j = 0; j < 32; j += 8)"
                          "  e = async_work_group_copy(tile + j, in + j, 8, e);"
                          "wait_group_events(1, &e); out[i] = tile[l];"),
            "");
  EXPECT_EQ(
      reportsOfBody("event_t e[2]; e[0] = async_work_group_copy(tile, in, 16, 0);"
                    "e[1] = async_work_group_strided_copy(tile + 16, in, 16, 2, 0);"
                    "wait_group_events(1, e); out[i] = tile[l / 2]; wait_group_events(2, e);"),
      "");
}

TEST_F(Collectives, FindACopyThatIsNotWaitedFor) {
  EXPECT_THAT(reportsOfBody(std::string(copy)), HasSubstr("never waited for"));
  EXPECT_THAT(reportsOfBody(between("barrier(CLK_LOCAL_MEM_FENCE);\nout[i] = tile[l];")),
              HasSubstr(":3:10: error: read of 4 bytes before the async copy"));
}

TEST_F(Collectives, FindACopyThatTheGroupDoesNotAgreeOn) {
  EXPECT_THAT(
      reportsOfBody("event_t e = async_work_group_copy(tile, in + i, 1, 0);" + std::string(wait)),
      HasSubstr("different arguments"));
  EXPECT_THAT(reportsOfBody(between("if (l == 0) async_work_group_copy(tile, in, 1, e);")),
              HasSubstr("only part of the work-group calls async_work_group_copy"));
}

TEST_F(Collectives, FindAWaitForNoEvent) {
  EXPECT_THAT(reportsOfBody("event_t e = 0;" + std::string(wait)), HasSubstr("no async copy gave"));
}

TEST_F(Collectives, FindACopyOfWhatTheFirstWorkItemHasJustWritten) {
  EXPECT_THAT(reportsOfBody("if (l == 0) tile[0] = 1;"
                            "event_t e = async_work_group_copy(out + i - l, tile, 1, 0);" +
                            std::string(wait)),
              HasSubstr("data race on this async copy's read"));
}

TEST_F(Collectives, FindABroadcastFromNoSingleWorkItem) {
  for (const std::string call :
       {"out[i] = sub_group_broadcast(i, ", "out[i] = work_group_broadcast(i, "}) {
    EXPECT_THAT(reportsOfBody(call + "32);"), HasSubstr("a work-item that is not there")) << call;
    EXPECT_THAT(reportsOfBody(call + "l & 1);"), HasSubstr("different ids")) << call;
    EXPECT_EQ(reportsOfBody(call + "in[3]);"), "") << call;
  }
}

TEST_F(Collectives, FindACallByPartOfASubGroup) {
  EXPECT_THAT(reportsOfBody("if (in[i] & 1) out[i] = sub_group_reduce_add(1);"),
              AllOf(HasSubstr("only part of the sub-group calls sub_group_reduce_add"),
                    HasSubstr("8 of its 16")));
  EXPECT_THAT(reportsOfBody("if (l) sub_group_barrier(0);"), HasSubstr("sub_group_barrier"));
  EXPECT_EQ(reportsOfBody("if (get_sub_group_id()) out[i] = sub_group_reduce_add(1);"), "");
  EXPECT_EQ(reportsOfBody("if (l & 1) out[i] = sub_group_non_uniform_reduce_add(1);"), "");
  EXPECT_EQ(reportsOf("kernel void k(global int* a) { a[get_global_id(0)] = sub_group_any(1); }",
                      {21, 21}, std::vector<int>(21)),
            "");
}

}  // namespace
}  // namespace weft::test
