// Sub-groups that wait for each other.
#include "support/fixture.h"

namespace weft::test {
namespace {

using ForwardProgress = Fixture;

// The first to run is the last to get its turn, and every lane has values that outlive the wait.
TEST_F(ForwardProgress, PassesATokenBackwardsThroughTheGroup) {
  const KernelHandle kernel = buildKernel(R"(
    kernel void relay(global int* out, global const int* in) {
      local atomic_int turn;
      int id = get_global_id(0), last = get_num_sub_groups() - 1, own[8];
      for (int i = 0; i < 8; ++i) own[i] = id * i;
      double2 kept = (double2)(in[id], id);
      bool isOdd = in[id] + id & 1;
      int place = 0;
      for (int lap = 0; lap < 2; ++lap) {
        if (get_local_id(0) == 0) atomic_init(&turn, 0);
        barrier(CLK_LOCAL_MEM_FENCE);
        int seen = 0;
        if (sub_group_elect())
          while ((seen = atomic_load(&turn)) != last - get_sub_group_id()) {}
        place += sub_group_reduce_add(seen);
        if (get_sub_group_local_id() == get_sub_group_size() - 1) atomic_store(&turn, place / (lap + 1) + 1);
        barrier(CLK_LOCAL_MEM_FENCE);
      }
      out[id] = place * 10000 + own[in[id]] + (int)(kept.x + kept.y) + (isOdd ? 1 : 0);
    })");
  for (const int groupSize : {64, 75}) {
    std::vector<int> out(size_t{3} * groupSize);
    run(kernel.get(), {out.size(), groupSize}, out, std::vector<int>(out.size(), 2));
    for (int id = 0; id < 3 * groupSize; ++id) {
      const int place = (groupSize - 1) / 16 - id % groupSize / 16;
      ASSERT_EQ(out[id], 2 * place * 10000 + 3 * id + 2 + id % 2) << id << " of " << groupSize;
    }
  }
}

TEST_F(ForwardProgress, HoldsForSubGroupsThatAreKnownOnlyByTheirSize) {
  const std::string kernel = R"(
    kernel void relay(global atomic_int* turn, global int* out) {
      int id = get_local_id(0), place = (63 - id) / SIZE, own[4];
      for (int i = 0; i < 4; ++i) own[i] = id + i;
      if (id % SIZE != 0) return;
      while (atomic_load(turn) != place) {}
      out[place] = own[atomic_fetch_add(turn, 1)];
    })";
  for (const char* start : {"#define SIZE get_max_sub_group_size()",
                            "#define SIZE 16\n__attribute__((intel_reqd_sub_group_size(16)))"}) {
    std::vector<int> out(4);
    run(start + kernel, {64, 64}, std::vector<int>(1), out);
    EXPECT_THAT(out, testing::ElementsAre(48, 33, 18, 3));
  }
}

// They wait in a function too large to be inlined for speed.
TEST_F(ForwardProgress, LetsAllMeetWithoutABarrier) {
  std::vector<int> counters(2);
  std::vector<int> out(128);
  run(R"(#define TEN(x) x x x x x x x x x x
         uint meet(global atomic_int* arrived, int goal, uint hash) {
           TEN(TEN(hash = hash * 31 ^ hash >> 3; hash = hash * 37 ^ hash >> 5;))
           if (get_sub_group_local_id() == 0) atomic_fetch_add(arrived, 1);
           while (atomic_load(arrived) < goal) {}
           return hash;
         }
         kernel void twice(global atomic_int* counters, global int* out) {
           int all = get_num_sub_groups();
           uint zero = meet(counters, all, out[get_global_id(0)]);
           out[get_global_id(0)] = 1;
           sub_group_barrier(CLK_GLOBAL_MEM_FENCE);
           zero = meet(counters + 1, all, zero);
           out[get_global_id(0)] += zero + (out[127 - get_global_id(0)] > 0);
         })",
      {128, 128}, counters, out);
  EXPECT_THAT(out, testing::Each(2));
}

}  // namespace
}  // namespace weft::test
