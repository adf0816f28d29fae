// Data races, barriers that part of a group misses, and local memory that nothing wrote.
#include <fmt/core.h>

#include "checks/checked.h"

namespace weft::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

class Sharing : public Checked {
 protected:
  // The body starts on line 2, and runs in two groups of 32.
  std::string reportsFor(const std::string& body) {
    return reportsOf(
        "kernel void test(global int* a) { local int tile[32]; int id = get_local_id(0);\n" + body +
            "}",
        {64, 32}, std::vector<int>(64));
  }
};

TEST_F(Sharing, FindsARaceWithinAGroupAndGivesBothPlaces) {
  EXPECT_THAT(
      reportsFor("tile[id] = id;\n"
                 "a[get_global_id(0)] = tile[id / 2 * 2];"),
      AllOf(HasSubstr("<source>:3:23: error: data race on this read of 4 bytes"),
            HasSubstr("work-item (1) and others"), HasSubstr("in 'tile'"),
            HasSubstr("<source>:2:10: note: it conflicts with this write of work-item (0)")));
}

TEST_F(Sharing, FindsARaceBetweenGroupsThatNoBarrierOrders) {
  EXPECT_THAT(
      reportsFor("int x = id == 0 ? a[0] : 0;\n"
                 "barrier(CLK_GLOBAL_MEM_FENCE);\n"
                 "if (get_global_id(0) == 63) a[0] = x + 1;"),
      AllOf(HasSubstr("data race"), HasSubstr("<source>:2:19"), HasSubstr("<source>:4:34")));
}

TEST_F(Sharing, FindsARaceInAKernelWithoutGroups) {
  EXPECT_THAT(
      reportsOf("kernel void count(global uchar* a) { a[get_global_id(1)]++; }", {{2, 3}},
                std::vector<char>(3)),
      AllOf(HasSubstr(":1:57: error: data race"), HasSubstr("(0, 0)"), HasSubstr("(1, 0)")));
}

TEST_F(Sharing, FindsTheFaultOfOneLateItemInALargeGroup) {
  const auto reportsWith = [&](const std::string& fill) {
    return reportsOf(
        "kernel void k(global int* a) { local int tile[256];"
        "  int l = get_local_id(1) * get_local_size(0) + get_local_id(0);" +
            fill + "  barrier(CLK_LOCAL_MEM_FENCE); a[l] = tile[l]; }",
        {{64, 4}, {64, 4}}, std::vector<int>(256));
  };
  EXPECT_EQ(reportsWith("tile[l] = l;"), "");
  EXPECT_THAT(reportsWith("if (l != 200) tile[l] = l;"),
              AllOf(HasSubstr("[uninitialized]"), HasSubstr("(8, 3)")));
  EXPECT_THAT(reportsWith("tile[l] = l; if (l == 200) tile[201] = 0;"), HasSubstr("[race]"));
}

TEST_F(Sharing, FindsARaceInALateRow) {
  const auto reportsWith = [&](const std::string& more) {
    return reportsOf(
        "kernel void k(global int* a) {"
        "  int i = get_global_id(1) * 256 + get_global_id(0); a[i] = i;" +
            more + "}",
        {{256, 64}, {}}, std::vector<int>(256 * 64));
  };
  EXPECT_EQ(reportsWith(""), "");
  EXPECT_THAT(reportsWith("if (i == 3 * 256 + 8) a[i + 1] = 0;"),
              AllOf(HasSubstr("[race]"), HasSubstr("(8, 3)")));
}

TEST_F(Sharing, FindsOneRaceAmongNeighboursOfEachSize) {
  for (const std::string type : {"uchar", "short", "int", "long", "int3", "int4", "int8"})
    for (const std::string space : {"global", "local"}) {
      const auto reportsAfter = [&](const std::string& between) {
        return reportsOf(
            fmt::format("kernel void k(global {0}* a) {{ local {0} tile[64]; {1} {0}* p = {2};"
                        "  int i = get_local_id(0); p[i] = i; {3} if (i == 0) a[64] = p[45]; }}",
                        type, space, space == "local" ? "tile" : "a", between),
            {64, 64}, std::vector<int>(8 * 65));
      };
      EXPECT_THAT(reportsAfter(""), AllOf(HasSubstr("data race"), HasSubstr("(45)"))) << type;
      EXPECT_EQ(reportsAfter("barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);"), "") << type;
    }
}

TEST_F(Sharing, FindsARaceAtAnyPlaceOfALargeBuffer) {
  // The odd offset makes some packets straddle each boundary in the shadow.
  const std::string source =
      "kernel void k(global uchar* a, int last) {"
      "  int i = get_global_id(0); a[i + 3] = 1; if (i == 0) a[0] = a[last]; }";
  constexpr int count = 1 << 15;
  for (const int last : {5, (1 << 14) - 1, 1 << 14, count + 2})
    EXPECT_THAT(reportsOf(source + "//" + std::to_string(last), {count},
                          std::vector<char>(count + 3), last),
                HasSubstr("data race"))
        << last;
}

TEST_F(Sharing, FindsARaceBetweenAWordAndAPartOfIt) {
  const std::string clear = "local uchar* bytes = (local uchar*)tile; if (id < 8) tile[id] = 0;";
  EXPECT_THAT(reportsFor(clear + "bytes[31 - id] = 1;"), HasSubstr("data race"));
  EXPECT_THAT(reportsFor("((local uchar*)tile)[id] = 1; a[get_global_id(0)] = tile[id / 4];"),
              HasSubstr("data race on this read of 4 bytes"));
  EXPECT_EQ(reportsFor(clear + "bytes[31 - id] = 0;"), "");
  EXPECT_EQ(reportsFor(clear + "barrier(CLK_LOCAL_MEM_FENCE); bytes[31 - id] = 1;"), "");
  EXPECT_EQ(reportsFor(clear + "if (id < 8) bytes[4 * id + 1] = 1;"), "");
}

TEST_F(Sharing, KnowsWhatABarrierFences) {
  const auto exchange = [&](const std::string& fence) {
    return reportsFor("a[get_global_id(0)] = id; barrier(" + fence +
                      "); tile[id] = a[get_global_id(0) ^ 1];");
  };
  EXPECT_THAT(exchange("CLK_LOCAL_MEM_FENCE"), HasSubstr("data race"));
  EXPECT_EQ(exchange("CLK_GLOBAL_MEM_FENCE"), "");
}

TEST_F(Sharing, FindsAPlainAccessBesideAtomics) {
  EXPECT_EQ(reportsFor("atomic_inc(a);"), "");
  EXPECT_THAT(reportsFor("atomic_inc(a);\ntile[id] = *a;"), HasSubstr("<source>:3:12"));
}

TEST_F(Sharing, FindsAPlainWriteBehindItsOwnAtomic) {
  EXPECT_THAT(
      reportsFor("if (id == 0) tile[0] = 0;\natomic_inc(tile);"),
      AllOf(HasSubstr(":3:1: error: data race on this atomic"), HasSubstr("<source>:2:22")));
}

TEST_F(Sharing, CallsAVolatileReadByItsName) {
  EXPECT_THAT(reportsFor("a[get_global_id(0)] = 1; tile[id] = ((volatile global int*)a)[id ^ 1];"),
              AllOf(HasSubstr("volatile read"), testing::Not(HasSubstr("atomic"))));
}

TEST_F(Sharing, FindsARaceBetweenTheSidesOfABranch) {
  EXPECT_THAT(reportsFor("tile[id] = 0; barrier(CLK_LOCAL_MEM_FENCE);"
                         "if (id < 16) tile[id] = 1; else a[get_global_id(0)] = tile[id - 16];"),
              HasSubstr("data race"));
}

TEST_F(Sharing, FindsRestrictArgumentsOnlyWhereTheirBytesMeet) {
  const MemHandle both = bufferOf(std::vector<int>(16));
  const KernelHandle kernel = buildKernel(
      "kernel void k(global int* restrict in, global int* restrict out, int gap) {"
      "  out[get_global_id(0) + gap] = in[get_global_id(0)]; }");
  EXPECT_EQ(reportsOf(kernel.get(), {8}, both.get(), both.get(), 8), "");
  EXPECT_THAT(reportsOf(kernel.get(), {8}, both.get(), both.get(), 0),
              HasSubstr("'out' and 'in' lead to the same bytes"));
}

TEST_F(Sharing, AllowsWhatIsHarmlessOrOrdered) {
  EXPECT_EQ(reportsFor("*a = 5;"), "");
  EXPECT_EQ(reportsFor("((global char*)a)[get_global_id(0)] = id;"), "");
  EXPECT_EQ(reportsFor("tile[id] = id; sub_group_barrier(CLK_LOCAL_MEM_FENCE);"
                       "a[get_global_id(0)] = tile[id ^ 1];"),
            "");
  EXPECT_EQ(reportsFor("while (atomic_xchg(a, 1)) {} a[1]++; atomic_xchg(a, 0);"), "");
  EXPECT_EQ(reportsFor("event_t copied = async_work_group_copy(tile, a, 32, 0);"
                       "wait_group_events(1, &copied); if (tile[id]) a[32] = 1;"),
            "");
}

TEST_F(Sharing, TakesAComponentForAnAccessOfItsOwn) {
  EXPECT_EQ(
      reportsFor("local float4 v[32]; v[id].x = 1; v[id].zw = 2; barrier(CLK_LOCAL_MEM_FENCE);"
                 "v[id].y = v[id ^ 1].x;"),
      "");
  EXPECT_THAT(reportsFor("local float2 v[32]; v[id].x = 1; a[get_global_id(0)] = v[id].y;"),
              HasSubstr("uninitialized value"));
}

TEST_F(Sharing, TakesAnIndexedComponentForAnAccessOfItsOwn) {
  const std::string start = "int i = get_global_id(0); global int4* v = (global int4*)a;";
  EXPECT_EQ(reportsFor(start + "v[i / 4][i % 4] ^= 1; tile[id] = v[i / 4][min(i & 3, 3)];"), "");
  EXPECT_EQ(reportsFor(start + "if (i % 4 < 3) ((global int3*)a)[i / 4][i % 4]++;"), "");
  EXPECT_THAT(reportsFor(start + "v[i / 4][i % 4] = v[i / 4][(i + 1) % 4];"),
              HasSubstr("data race"));
}

TEST_F(Sharing, TakesAVolatilePollWithAFenceForAnAcquire) {
  const auto handOver = [&](const std::string& wait) {
    return reportsFor(
        "typedef struct { int word[2]; } Box; if (id != 0) return;"
        "if (get_group_id(0) == 0) { a[2] = 5; atomic_store((global atomic_int*)a, 1); }"
        "else {" +
        wait + "a[3] = a[2]; }");
  };
  const std::string poll = "while (!*(volatile global int*)a) {}";
  const std::string fence = "read_mem_fence(CLK_GLOBAL_MEM_FENCE);";
  EXPECT_EQ(handOver(poll + fence), "");
  EXPECT_EQ(handOver("Box b; do b = *(volatile global Box*)a; while (!b.word[0]);" + fence), "");
  EXPECT_THAT(handOver(poll), HasSubstr("data race"));
}

TEST_F(Sharing, ComparesTheValuesOfCopies) {
  const std::string copy =
      "typedef struct { int v[8]; } S; local S s; a[get_global_id(0)] = id;"
      "barrier(CLK_GLOBAL_MEM_FENCE); global S* own = (global S*)(a + get_group_id(0) * 32);";
  EXPECT_EQ(reportsFor(copy + "s = own[1];"), "");
  EXPECT_THAT(reportsFor(copy + "s = own[id % 2];"), HasSubstr("data race"));
}

TEST_F(Sharing, AllowsARetryLoopButStillFindsARaceAfterIt) {
  const std::string add =
      "volatile global int* p = a; int old; do old = *p; while (atomic_cmpxchg(p, old, old + 2) != "
      "old);";
  EXPECT_EQ(reportsFor(add), "");
  EXPECT_THAT(reportsFor(add + "tile[id] = id; a[1] = tile[0] * 0;"), HasSubstr("data race"));
}

TEST_F(Sharing, FindsAnExchangeThatCountsOnLockstep) {
  EXPECT_THAT(
      reportsFor("volatile local int* v = tile; v[id] = id; a[get_global_id(0)] = v[id ^ 1];"),
      HasSubstr("data race"));
}

TEST_F(Sharing, FindsABarrierThatSomeReturnBefore) {
  EXPECT_THAT(reportsFor("if (id >= 20) return;\n"
                         "barrier(CLK_LOCAL_MEM_FENCE);"),
              AllOf(HasSubstr("<source>:3:1: error: only part of the work-group reaches"),
                    HasSubstr("20 of the group's 32 work-items")));
}

TEST_F(Sharing, FindsAGroupAtTwoBarriers) {
  EXPECT_THAT(reportsFor("if (id % 2) barrier(CLK_LOCAL_MEM_FENCE);\n"
                         "else barrier(CLK_LOCAL_MEM_FENCE);"),
              AllOf(HasSubstr("16 of the group's 32"), HasSubstr("<source>:2:13"),
                    HasSubstr("<source>:3:6")));
}

TEST_F(Sharing, FindsLocalMemoryThatOnlyAnEarlierGroupWrote) {
  EXPECT_THAT(reportsFor("if (get_global_id(0) < 60) tile[id] = 1;\n"
                         "barrier(CLK_LOCAL_MEM_FENCE);\n"
                         "a[get_global_id(0)] = tile[31 - id];"),
              AllOf(HasSubstr("<source>:4:23: error: use of an uninitialized value"),
                    HasSubstr("work-item (32) and others"), HasSubstr("from 'tile'")));
}

}  // namespace
}  // namespace weft::test
