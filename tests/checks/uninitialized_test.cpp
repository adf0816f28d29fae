// Uses of values that nothing has written.
#include "checks/checked.h"

namespace weft::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

using Uninitialized = Checked;

TEST_F(Uninitialized, IsReportedWhereItIsReadAndWhereItIsUsed) {
  EXPECT_THAT(reportsOfBody("int sum;\nfor (int j = 0; j < in[4]; ++j) sum += j;\nout[i] = sum;"),
              AllOf(HasSubstr(":3:37: error: use of an uninitialized value, read here from 'sum'"),
                    HasSubstr(":4:8: note: here it is written to global memory")));
}

TEST_F(Uninitialized, IsUsedByBranchesAddressesAndAtomics) {
  const std::string unset = "int v; if (in[i] > 5) v = 1;";
  EXPECT_THAT(reportsOfBody(unset + "if (v) out[i] = 1;"), HasSubstr("decides a branch"));
  EXPECT_THAT(reportsOfBody(unset + "out[i] = in[v];"), HasSubstr("goes into an address"));
  EXPECT_THAT(reportsOfBody(unset + "atomic_add(out, v);"), HasSubstr("goes into an atomic"));
  EXPECT_THAT(reportsOfBody("atomic_inc(tile);"), HasSubstr("is updated atomically"));
}

TEST_F(Uninitialized, IsNotReportedUnlessItIsUsed) {
  const std::string part = "if (l < 20) tile[l] = l; int v = tile[l];";
  for (const char* use : {"l < 20 ? v : 0", "select(0, v, l < 20)", "v * (l < 20)", "v & -(l < 20)",
                          "(l >= 20) | (v > 3)", "(v & ~0xff | 7) & 0xff"})
    EXPECT_EQ(reportsOfBody(part + "out[i] = " + use + ";"), "") << use;
  EXPECT_EQ(reportsOfBody(part + "float s = tan((float)v) + 9 / (v + 1); if (l < 20) out[i] = s;"),
            "");
  EXPECT_EQ(reportsOfBody("int v; if (l == 0) v = 3; out[i] = work_group_broadcast(v, 0);"), "");
}

TEST_F(Uninitialized, IsUsedByReductionsButNotByScans) {
  const std::string unset = "int v; if (in[i] % 32 < 30) v = 1;";
  EXPECT_THAT(reportsOfBody(unset + "out[i] = work_group_reduce_add(v);"),
              HasSubstr("goes into work_group_reduce_add"));
  EXPECT_EQ(reportsOfBody(unset + "v = work_group_scan_inclusive_add(v); if (l < 30) out[i] = v;"),
            "");
}

TEST_F(Uninitialized, ComesFromAShuffleThatLeavesTheSubGroup) {
  const std::string shuffle = "int v = sub_group_shuffle_up(i, 1);";
  EXPECT_THAT(reportsOfBody(shuffle + "out[i] = v;"), HasSubstr("from 'sub_group_shuffle_up'"));
  EXPECT_EQ(reportsOfBody(shuffle + "out[i] = get_sub_group_local_id() ? v : 0;"), "");
  EXPECT_EQ(reportsOfBody("out[i] = sub_group_shuffle_xor(i, 1);"), "");
}

TEST_F(Uninitialized, IsFollowedByComponent) {
  const std::string part = "float4 v; v.xzw = in[i]; v = sin(v);";
  EXPECT_EQ(reportsOfBody(part + "out[i] = v.x + v.w;"), "");
  EXPECT_THAT(reportsOfBody(part + "out[i] = v.y;"), HasSubstr("from 'v'"));
}

TEST_F(Uninitialized, IsFollowedThroughArraysStructsAndLocalMemory) {
  const std::string array = "int a[4]; for (int j = 0; j < in[3]; ++j) a[j] = j;";
  EXPECT_EQ(reportsOfBody(array + "out[i] = a[i % 3];"), "");
  EXPECT_THAT(reportsOfBody(array + "out[i] = a[i % 4];"), HasSubstr("work-item (3) and others"));
  const std::string copy = "struct { char c; int a, b; } s, t; s.c = 1; s.a = i; t = s;";
  EXPECT_EQ(reportsOfBody(copy + "out[i] = t.a + t.c;"), "");
  EXPECT_THAT(reportsOfBody(copy + "out[i] = t.b;"), HasSubstr("from 't'"));
  EXPECT_THAT(reportsOfBody("int v; tile[l] = v; barrier(CLK_LOCAL_MEM_FENCE); out[i] = tile[0];"),
              HasSubstr("from 'tile'"));
}

TEST_F(Uninitialized, IsFollowedIntoALoopAfterABranch) {
  EXPECT_THAT(reportsOfBody("int v; if (in[i] > 5) v = 1;"
                            "for (int j = 0; j < in[3]; ++j) if (in[2]) out[i] = in[j] + v;"),
              HasSubstr("from 'v'"));
}

TEST_F(Uninitialized, StartsAfreshInEachTrip) {
  EXPECT_THAT(
      reportsOfBody("for (int j = 0; j < in[2]; ++j) { int v; if (!j) v = 1; out[i] += v; }"),
      HasSubstr("from 'v'"));
}

TEST_F(Uninitialized, IsWhatNoCommandHasWrittenInABuffer) {
  const MemHandle buffer = createBuffer(7 * sizeof(int));
  const auto reportsOfReading = [&](int index) {
    return reportsOf("kernel void k(global int* a, global int* out) { *out = a[" +
                         std::to_string(index) + "]; }",
                     {1}, buffer.get(), std::vector<int>(1));
  };
  const int one = 1;
  ASSERT_OK(clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, 4, &one, 0, nullptr, nullptr));
  ASSERT_OK(clEnqueueFillBuffer(queue, buffer, &one, 4, 8, 4, 0, nullptr, nullptr));
  ASSERT_OK(clEnqueueCopyBuffer(queue, buffer, buffer, 0, 12, 4, 0, nullptr, nullptr));
  ASSERT_OK(clEnqueueCopyBuffer(queue, buffer, buffer, 4, 24, 4, 0, nullptr, nullptr));
  void* mapped =
      clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_WRITE, 16, 4, 0, nullptr, nullptr, nullptr);
  *static_cast<int*>(mapped) = 1;
  ASSERT_OK(clEnqueueUnmapMemObject(queue, buffer, mapped, 0, nullptr, nullptr));
  run("kernel void k(global int* a) { a[5] = 1; }", {1}, buffer.get());
  for (const int written : {0, 2, 3, 4, 5}) EXPECT_EQ(reportsOfReading(written), "") << written;
  for (const int unwritten : {1, 6})
    EXPECT_THAT(reportsOfReading(unwritten), HasSubstr("uninitialized value, read here from 'a'"));
}

}  // namespace
}  // namespace weft::test
