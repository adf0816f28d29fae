// Work-items that wait for other sub-groups, for earlier work-groups and for the host.
#include <fmt/format.h>

#include <atomic>
#include <numeric>
#include <thread>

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

// The ways for what `flag` holds to reach the test of a loop, which ends when that is `wanted`.
constexpr const char* waits[] = {
    "while (atomic_load((global atomic_int*)flag) != wanted) {}",
    "while (atomic_or(flag, 0) != wanted) {}",
    "while (*(volatile global int*)flag != wanted) {}",
    "while (*flag != wanted) mem_fence(CLK_GLOBAL_MEM_FENCE);",
    R"(int a[2] = {-1, -1}, b[2] = {-1, -1}, *p = one ? a : b;
       do p[one] = atomic_or(flag, 0); while (a[one] != wanted);)",
    R"(struct Many { int v[40]; } seen;
       do seen = *(volatile global struct Many*)flag; while (seen.v[one - 1] != wanted);)",
    R"(int a[9], b[9];
       do { a[one] = atomic_or(flag, 0); __builtin_memcpy(b, a, 8 * one); }
       while (b[one] != wanted);)",
    R"(int done[2] = {0, 0};
       while (!done[one]) if (atomic_or(flag, 0) == wanted) done[one * one] = 1;)",
    R"(for (int i = 0; i < one; ++i) i -= atomic_or(flag, 0) != wanted;)",
    R"(int seen;
       do do seen = *(volatile global int*)flag; while (atomic_cmpxchg(flag, seen, seen) != seen);
       while (seen != wanted);)",
    "again: if (atomic_or(flag, 0) != wanted) goto again;"};

std::string withWait(const char* wait, const char* kernel) {
  return fmt::format("void await(global int* flag, int wanted, int one) {{ {} }}\n{}", wait,
                     kernel);
}

// The kernel names nothing of sub-groups, and not even of groups.
TEST_F(ForwardProgress, LetsTheFirstWorkItemWaitForTheLast) {
  for (const char* wait : waits) {
    std::vector<int> flags(256);
    run(withWait(wait, R"(
          kernel void k(global int* flags, int one) {
            int id = get_global_id(0);
            global int* flag = flags + id / 128;
            if (id % 128 == 0) { await(flag, 5, one); atomic_add(flag, 2); }
            if (id % 128 == 127) atomic_xchg(flag, 5);
          })"),
        {384, 128}, flags, 1);
    EXPECT_THAT(std::vector(flags.begin(), flags.begin() + 4), testing::ElementsAre(7, 7, 7, 0))
        << wait;
  }
}

TEST_F(ForwardProgress, LetsSubGroupsTakeTurnsFromTheLast) {
  for (const char* wait : waits) {
    std::vector<int> turn(64);
    run(withWait(wait, R"(
          kernel void k(global int* turn, int one) {
            if (get_sub_group_local_id() != 0) return;
            await(turn, get_num_sub_groups() - 1 - get_sub_group_id(), one);
            atomic_inc(turn);
          })"),
        {64, 64}, turn, 1);
    EXPECT_EQ(turn[0], 4) << wait;
  }
}

// The loop could be a wait, but never goes round. Programs for GPUs settle collisions in this way.
TEST_F(ForwardProgress, KeepsTheOrderOfWorkItemsThatNeverWait) {
  std::vector<int> places(size_t{8} * 100);
  run(R"(kernel void k(global int* places, int bin) {
           volatile local uint counts[4];
           uint id = get_local_id(0), count;
           if (id == 0) counts[bin] = 0;
           barrier(CLK_LOCAL_MEM_FENCE);
           for (int i = 0; i < 100; ++i) {
             do counts[bin] = count = id << 27 | ((counts[bin] & 0xffff) + 1);
             while (counts[bin] != count);
             places[100 * id + i] = count & 0xffff;
           }
         })",
      {8, 8}, places, 2);
  std::vector<int> expected(places.size());
  std::iota(expected.begin(), expected.end(), 1);
  EXPECT_EQ(places, expected);
}

TEST_F(ForwardProgress, HoldsUnderALockAmongBarriersThatAreSkipped) {
  std::vector<int> count(1);
  run(R"(#define SKIPPED(n) if (one & 1 << n) barrier(CLK_GLOBAL_MEM_FENCE);
         kernel void k(global int* count, global atomic_int* lock, int one) {
           bool leads = get_sub_group_local_id() == 0;
           SKIPPED(1) SKIPPED(2) SKIPPED(3) SKIPPED(4) SKIPPED(5)
           if (leads) while (atomic_exchange(lock, 1)) {}
           SKIPPED(6)
           if (leads) { ++*count; atomic_store(lock, 0); }
         })",
      {64, 64}, count, std::vector<int>(1), 1);
  EXPECT_EQ(count[0], 4);
}

// The first work-item of each group passes a count to the next group.
TEST_F(ForwardProgress, LetsAGroupWaitForTheOneBefore) {
  const std::string start = R"(
    #define LINEAR(id, size) ((id(2) * size(1) + id(1)) * size(0) + id(0))
    kernel void k(global atomic_int* totals, global int* out) {
      int group = LINEAR(get_group_id, get_num_groups), id = get_local_linear_id(), seen = 0;)";
  const std::string end = R"(
      if (id == 0) out[group] = seen;
      if (id == 0) atomic_store(totals + group, seen + 1);
    })";
  for (const char* wait :
       {"if (id == 0 && group > 0) while (!(seen = atomic_load(totals + group - 1))) {}",
        R"(local int shared;
           while (group > 0 && !seen) {
             if (id == 0) shared = atomic_load(totals + group - 1);
             barrier(CLK_LOCAL_MEM_FENCE);
             seen = shared;
             barrier(CLK_LOCAL_MEM_FENCE);
           })"}) {
    const KernelHandle kernel = buildKernel(fmt::format("{}{}{}", start, wait, end));
    for (const auto& [range, groups] : {std::pair<Range, int>{{512, 64}, 8},
                                        {{4096, 2}, 2048},
                                        {{{70, 25}, {16, 4}}, 35},
                                        {{{9, 5, 7}, {2, 2, 2}}, 60}}) {
      std::vector<int> out(groups);
      run(kernel.get(), range, std::vector<int>(groups), out);
      std::vector<int> expected(groups);
      std::iota(expected.begin(), expected.end(), 0);
      ASSERT_EQ(out, expected) << wait;
    }
  }
}

TEST_F(ForwardProgress, OrdersTheGroupsOfAKernelThatCannotSeeThem) {
  const KernelHandle kernel = buildKernel(R"(
    kernel void k(global atomic_int* turn) {
      while (atomic_load(turn) != get_global_linear_id()) {}
      atomic_fetch_add(turn, 1);
    })");
  for (const Range& range : {Range{600}, Range{{30, 20}}, Range{600, 8}, Range{{6, 100}, {6, 2}}}) {
    std::vector<int> turn(1);
    run(kernel.get(), range, turn);
    EXPECT_EQ(turn[0], 600);
  }
}

// The buffer is larger than the caches, so a kernel that gave no signal would stream its stores.
TEST_F(ForwardProgress, ShowsTheHostWhatAGroupWroteBeforeItsSignal) {
  constexpr size_t items = size_t{16} << 20;
  constexpr size_t size = 256;
  constexpr cl_svm_mem_flags shared = CL_MEM_SVM_FINE_GRAIN_BUFFER | CL_MEM_SVM_ATOMICS;
  auto* data = static_cast<int*>(clSVMAlloc(context, shared, items * sizeof(int), 0));
  constexpr size_t groups = items / size;
  auto* flags = static_cast<std::atomic<int>*>(clSVMAlloc(context, shared, 4 * groups, 0));
  const KernelHandle kernel = buildKernel(R"(
    kernel void fill(global int* data, global atomic_int* flags) {
      data[get_global_id(0)] = 7;
      barrier(CLK_GLOBAL_MEM_FENCE);
      if (get_local_id(0) == 0)
        atomic_store_explicit(flags + get_group_id(0), 1, memory_order_release);
    })");
  std::fill_n(data, items, 0);
  std::fill_n(flags, groups, 0);
  check(clSetKernelArgSVMPointer(kernel, 0, data));
  check(clSetKernelArgSVMPointer(kernel, 1, flags));
  check(clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &items, &size, 0, nullptr, nullptr));
  check(clFlush(queue));
  size_t stale = 0;
  for (size_t group = 0; group < groups; ++group) {
    while (!flags[group]) std::this_thread::yield();
    stale += data[(group + 1) * size - 1] != 7;
  }
  check(clFinish(queue));
  EXPECT_EQ(stale, 0);
  clSVMFree(context, data);
  clSVMFree(context, flags);
}

// A kernel on every core spins until the end of the test.
class BesideASpinningKernel : public Fixture {
 protected:
  void SetUp() override {
    flags_ = static_cast<std::atomic<int>*>(clSVMAlloc(
        context, CL_MEM_READ_WRITE | CL_MEM_SVM_FINE_GRAIN_BUFFER | CL_MEM_SVM_ATOMICS, 8, 0));
    flags_[0] = flags_[1] = 0;
    const KernelHandle spin = buildKernel(R"(
      kernel void spin(global atomic_int* flags) {
        atomic_store(flags + 1, 1);
        while (!atomic_load(flags)) {}
      })");
    check(clSetKernelArgSVMPointer(spin, 0, flags_));
    const size_t items = 4096;
    check(clEnqueueNDRangeKernel(queue, spin, 1, nullptr, &items, nullptr, 0, nullptr, nullptr));
    check(clFlush(queue));
    while (!flags_[1]) std::this_thread::yield();
  }

  void TearDown() override {
    flags_[0] = 1;
    check(clFinish(queue));
    clSVMFree(context, flags_);
  }

  QueueHandle newQueue() const {
    return create(clCreateCommandQueueWithProperties, context, device, nullptr);
  }

  EventHandle fill(cl_command_queue other, int value, cl_event after = nullptr) const {
    EventHandle done;
    check(clEnqueueFillBuffer(other, buffer, &value, sizeof value, 0, bytes, after ? 1 : 0,
                              after ? &after : nullptr, done.out()));
    check(clFlush(other));
    return done;
  }

  static constexpr size_t bytes = size_t{4} << 20;
  MemHandle buffer = createBuffer(bytes);

 private:
  std::atomic<int>* flags_ = nullptr;
};

TEST_F(BesideASpinningKernel, OtherQueuesFinish) {
  const QueueHandle first = newQueue();
  const QueueHandle second = newQueue();
  for (int round = 0; round < 20; ++round) {
    fill(second, round, fill(first, -1));
    ASSERT_OK(clFinish(second));
    int last = -1;
    ASSERT_OK(
        clEnqueueReadBuffer(first, buffer, CL_TRUE, bytes - 4, 4, &last, 0, nullptr, nullptr));
    ASSERT_EQ(last, round);
  }
}

TEST_F(BesideASpinningKernel, CommandsRunThatNobodyWaitsFor) {
  const EventHandle done = fill(newQueue(), 1);
  cl_int status = CL_QUEUED;
  while ((status = info<cl_int>(clGetEventInfo, done, CL_EVENT_COMMAND_EXECUTION_STATUS)) > 0)
    std::this_thread::yield();
  EXPECT_EQ(status, CL_COMPLETE);
}

// The first work-item waits alone for the group before, or else for a neighbour in its own.
TEST_F(ForwardProgress, LetsALeaderWaitForAGroupOrANeighbour) {
  for (const std::string signaller : {"0", "1", "63"}) {
    std::vector<int> out(256);
    run("#define SIGNALLER " + signaller + R"(
      kernel void test(global int* out, global atomic_int* flags) {
        local int seen;
        int group = get_group_id(0), id = get_local_id(0);
        if (id == 0 && group > 0)
          while (!atomic_load(&flags[SIGNALLER ? group : group - 1])) {}
        if (id == SIGNALLER) {
          seen = group > 0 ? atomic_load(&flags[group - 1]) : 0;
          atomic_store(&flags[group], 1);
        }
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
        out[get_global_id(0)] = id + (SIGNALLER ? group > 0 : seen);
      })",
        {out.size(), 64}, out, std::vector<int>(4));
    for (int i = 0; i < std::ssize(out); ++i) ASSERT_EQ(out[i], i % 64 + (i >= 64)) << signaller;
  }
}

}  // namespace
}  // namespace weft::test
