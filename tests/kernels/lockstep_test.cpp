// Kernels that count on a warp: 32 neighbours exchange values through volatile local memory.
#include <numeric>

#include "support/fixture.h"

namespace weft::test {
namespace {

class Lockstep : public Fixture {
 protected:
  // `body` sets x, which starts as the global id, in two groups. `me` is the local id, and s[me] is
  // x too. `lane` counts within the warp.
  void expect(const std::string& body, const std::function<int(int)>& expected,
              const Sizes& group = {64}, const std::string& before = "") {
    SCOPED_TRACE(body);
    const size_t size = std::accumulate(group.begin(), group.end(), 1, std::multiplies());
    Sizes global = group;
    global[0] *= 2;
    std::vector<int> values(2 * size);
    std::vector<int> counter(1);
    run(before + R"(
        kernel void k(global int* a, global int* counter) {
          volatile local int s[160];
          int me = get_local_linear_id(), lane = me % 32;
          int i = get_group_id(0) * get_local_size(0) * get_local_size(1) + me, x = i;
          s[me] = x;
          barrier(CLK_LOCAL_MEM_FENCE);
          )" +
            body + "a[i] = x; }",
        {global, group}, values, counter);
    for (size_t i = 0; i < values.size(); ++i) ASSERT_EQ(values[i], expected(i)) << i;
  }
};

int sumUpTo(int first, int last) { return (first + last) * (last - first + 1) / 2; }
int sumOfGroup(int i) { return sumUpTo(i & ~63, i | 63); }

const std::string broadcastFirst = "barrier(CLK_LOCAL_MEM_FENCE); x = s[0];";

TEST_F(Lockstep, FinishesAReduction) {
  std::string steps;
  for (int d = 32; d > 0; d /= 2) steps += "s[me] += s[me + " + std::to_string(d) + "];";
  expect("if (me < 32) {" + steps + "}" + broadcastFirst, sumOfGroup);
  expect("if (me < 32) {" + steps + "}" + broadcastFirst, sumOfGroup, {8, 8});
  expect("for (int d = 32; d; d /= 2) if (me < d) s[me] += s[me + d];" + broadcastFirst,
         sumOfGroup);
  expect("if (me < 32) finish(s, me);" + broadcastFirst, sumOfGroup, {64},
         "void finish(volatile int* s, int me) {" + steps + "}");
}

TEST_F(Lockstep, ScansEachWarp) {
  const std::string scan =
      "for (int d = 1; d < 32; d *= 2) if (lane >= d) s[me] += s[me - d]; x = s[me];";
  for (const int size : {2, 12, 32, 45, 96})
    expect(scan, [&](int i) { return sumUpTo(i - i % size % 32, i); }, {size});
}

TEST_F(Lockstep, ReadsBeforeNeighboursWrite) {
  expect("s[me] = s[me ^ 31]; barrier(CLK_LOCAL_MEM_FENCE); x = s[me];",
         [](int i) { return i ^ 31; });
}

TEST_F(Lockstep, BroadcastsFromTheLastLane) {
  expect("volatile local int one; if (me == 31) one = x; if (me < 32) x = one;",
         [](int i) { return i % 64 < 32 ? i | 31 : i; });
}

TEST_F(Lockstep, MeetsAgainBetweenTwoTestsOfOneCondition) {
  expect(R"(if (me & 1) s[me] = -x;
            s[64 + me] = s[me ^ 1];
            if (me & 1) s[me] = 0;
            barrier(CLK_LOCAL_MEM_FENCE);
            x = s[64 + me];)",
         [](int i) { return i % 2 ? i - 1 : -i - 1; });
}

TEST_F(Lockstep, VotesOnAnotherTrip) {
  expect(R"(int trips = 0;
            do {
              s[me / 32] = 0;
              if (++trips < lane + me / 32) s[me / 32] = 1;
            } while (s[me / 32]);
            x = trips;)",
         [](int i) { return 31 + i % 64 / 32; });
}

TEST_F(Lockstep, FetchesWorkForTheWholeWarp) {
  expect(R"(for (x = 0;;) {
              if (lane == 31) s[me / 32] = atomic_inc(counter);
              int job = s[me / 32];
              if (job >= 10) break;
              x += job;
            }
            s[64 + me] = x;
            x = x == s[64 + (me ^ 31)];)",
         [](int) { return 1; });
}

TEST_F(Lockstep, CountsWithTagsInPlaceOfAtomics) {
  expect(R"(s[me] = 0;
            barrier(CLK_LOCAL_MEM_FENCE);
            int bin = me / 32 * 4 + lane % 4, tagged;
            do s[bin] = tagged = lane << 16 | ((s[bin] & 0xffff) + 1);
            while (s[bin] != tagged);
            s[64 + me] = 1 << (tagged & 0xffff);
            for (int d = 4; d < 32; d *= 2) s[64 + me] |= s[64 + (me ^ d)];
            x = s[64 + me];)",
         [](int) { return 0x1fe; });
}

TEST_F(Lockstep, SearchesWhatNeighboursHaveJustWritten) {
  const std::string fill = "volatile local int* row = s + 64 + me - lane; row[lane] = x;";
  const auto mirrored = [](int i) { return ~i & 31; };
  expect(fill + "int at = 0; while (row[at] != (x ^ 31)) ++at; x = at;", mirrored);
  expect(fill + R"(int low = 0, high = 31;
                   while (low < high) {
                     int middle = (low + high) / 2;
                     if (row[middle] < (x ^ 31)) low = middle + 1; else high = middle;
                   }
                   x = low;)",
         mirrored);
  expect(fill + R"(row[lane] = lane + 1;
                   x = 0;
                   for (int at = row[lane]; at < 32 && x < 99; at = row[at]) ++x;)",
         mirrored);
}

TEST_F(Lockstep, CopiesStructs) {
  expect(R"(volatile local struct { int first, rest[9]; } all[64];
            all[me].first = x;
            all[me] = all[me ^ 17];
            x = all[me].first;)",
         [](int i) { return i ^ 17; });
}

// In lockstep these would never end.
TEST_F(Lockstep, GivesWayWhereNeighboursWaitForEachOther) {
  expect("if (me < 63) while (s[me + 1] >= 0) {} s[me] = -1 - x; x = ~s[me];", std::identity());
  expect(R"(for (int at = me + 1; at < 64;) at += s[at] < 0;
            s[me] = -1 - x;
            x = ~s[me];)",
         std::identity());
  expect(R"(for (int at = 0; me < 62 && s[62 + at % 2] >= 0; ++at) {}
            s[me] = -1 - x;
            x = ~s[me];)",
         std::identity());
  expect(R"(while (atomic_xchg(counter, 1)) {}
            s[0] += 1;
            atomic_xchg(counter, 0);)" +
             broadcastFirst,
         [](int i) { return (i & ~63) + 64; });
}

}  // namespace
}  // namespace weft::test
