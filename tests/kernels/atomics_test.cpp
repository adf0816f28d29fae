// Atomic functions, with many work-items in many groups meeting on the same objects, and the clock.
#include "support/fixture.h"

namespace weft::test {
namespace {

using Atomics = Fixture;
using testing::ElementsAre;

constexpr int items = 61 * 30;
constexpr int sumOfIds = items * (items - 1) / 2;

template <typename T>
void expectPermutation(std::vector<T> values) {
  std::ranges::sort(values);
  for (size_t i = 0; i < values.size(); ++i) ASSERT_EQ(values[i], static_cast<T>(i));
}

template <typename T>
void checkLegacyAtomics(const Rig& rig, const std::string& options) {
  const KernelHandle kernel = rig.buildKernel(R"(
      #define JOIN(a, b) a##b
      #define NAME(prefix, op) JOIN(prefix, op)
      #define ATOMIC(op) NAME(PREFIX, op)
      kernel void update(global T* p, global T* tickets, global T* swapped) {
        T id = get_global_id(0);
        tickets[id] = ATOMIC(inc)(p);
        ATOMIC(dec)(p + 1);
        ATOMIC(add)(p + 2, id);
        ATOMIC(sub)(p + 3, id);
        ATOMIC(min)(p + 4, id - 5);
        ATOMIC(max)(p + 5, id - 5);
        ATOMIC(or)(p + 6, id);
        ATOMIC(and)(p + 7, ~id);
        ATOMIC(xor)(p + 8, id);
        for (T seen = 0, old; (old = ATOMIC(cmpxchg)(p + 9, seen, seen + 2)) != seen;) seen = old;
        swapped[id] = ATOMIC(xchg)(swapped + get_global_size(0), id + 1);
      })",
                                              options);
  std::vector<T> p = {0, 0, 0, 0, 9, 0, 0, T(-1), 0, 0};
  std::vector<T> tickets(items);
  std::vector<T> swapped(items + 1);
  rig.run(kernel.get(), {items, 61}, p, tickets, swapped);
  const bool isSigned = std::is_signed_v<T>;
  EXPECT_THAT(p, ElementsAre(items, T(-items), sumOfIds, T(-sumOfIds), T(isSigned ? -5 : 0),
                             T(isSigned ? items - 6 : -1), 2047, T(~2047), 1, 2 * items))
      << options;
  expectPermutation(tickets);
  expectPermutation(swapped);
}

TEST_F(Atomics, LegacyOnesLoseNoUpdate) {
  checkLegacyAtomics<cl_int>(*this, "-DT=int -DPREFIX=atomic_");
  checkLegacyAtomics<cl_uint>(*this, "-DT=uint -DPREFIX=atom_");
  checkLegacyAtomics<cl_long>(*this, "-DT=long -DPREFIX=atom_");
}

TEST_F(Atomics, RetryLoopsLoseNoUpdateAndReturnWhatTheyRead) {
  std::vector<float> totals(2);
  std::vector<int> tickets(items);
  run(R"(
      float add(volatile global float* total, float value) {
        int expected, found = as_int(*total);
        do {
          expected = found;
          found = atomic_cmpxchg((volatile global int*)total, expected,
                                 as_int(as_float(expected) + value));
        } while (found != expected);
        return as_float(found);
      }
      kernel void update(global float* totals, global int* tickets) {
        int id = get_global_id(0);
        if (id % 3 == 0) add(totals + 1, sqrt((float)(id * id)));
        tickets[id] = add(totals, 1);
      })",
      {items}, totals, tickets);
  EXPECT_THAT(totals, ElementsAre(items, 3 * (items / 3) * (items / 3 - 1) / 2));
  expectPermutation(tickets);
}

TEST_F(Atomics, RetryLoopsThatReadAgainLoseNoUpdate) {
  std::vector<cl_uint> value = {1};
  run(R"(kernel void twice(volatile global uint* p) {
        sub_group_barrier(0);  // So that the work-items run in a packet.
        uint expected, found = *p;
        do {
          expected = found;
          found = atomic_cmpxchg(p, expected, expected + *p);
        } while (found != expected);
      })",
      {16, 16}, value);
  EXPECT_THAT(value, ElementsAre(1 << 16));
}

TEST_F(Atomics, WorkInLocalMemory) {
  std::vector<int> tickets(items);
  run(R"(kernel void count(global int* tickets) {
        local int next;
        next = get_group_id(0) * 61;
        barrier(CLK_LOCAL_MEM_FENCE);
        tickets[get_global_id(0)] = atomic_inc(&next);
      })",
      {items, 61}, tickets);
  expectPermutation(tickets);
}

TEST_F(Atomics, TakeOrdersAndScopesThatVary) {
  std::vector<cl_long> counts(4);
  std::vector<int> flag(1);
  run(R"(kernel void update(global atomic_long* p, global atomic_flag* flag) {
        long id = get_global_id(0);
        memory_order order = id % 3 ? memory_order_relaxed : memory_order_acq_rel;
        memory_scope scope = id % 2 ? memory_scope_device : memory_scope_all_devices;
        atomic_fetch_add_explicit(p, id << 32, order, scope);
        atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, order, scope);
        long seen = atomic_load_explicit(p + 1, memory_order_acquire);
        while (!atomic_compare_exchange_weak_explicit(p + 1, &seen, seen + 3, order,
                                                      memory_order_relaxed, scope)) {}
        if (!atomic_flag_test_and_set(flag)) atomic_fetch_sub(p + 2, 1L);
        atomic_store_explicit(p + 3, 8L, memory_order_release, scope);
      })",
      {items, 61}, counts, flag);
  EXPECT_THAT(counts, ElementsAre(cl_long{sumOfIds} << 32, 3 * items, -1, 8));
}

TEST_F(Atomics, UpdateFloatingPointValues) {
  std::vector<cl_half> halves = {0, 0};
  std::vector<float> floats = {0, NAN, 0};
  std::vector<double> doubles = {0, -1};
  run(R"(#pragma OPENCL EXTENSION cl_khr_fp16 : enable
      kernel void update(global atomic_half* h, global atomic_float* f, global atomic_double* d) {
        int id = get_global_id(0);
        if (id < 1024) atomic_fetch_add(h, (half)0.5f);
        atomic_store(h + 1, (half)2);
        atomic_fetch_add(f, (float)id);
        atomic_fetch_min(f + 1, id + 0.5f);
        atomic_exchange(f + 2, 1.5f);
        atomic_fetch_sub_explicit(d, 0.25, memory_order_relaxed);
        atomic_fetch_max(d + 1, id % 2 ? (double)NAN : id);
      })",
      {items, 61}, halves, floats, doubles);
  EXPECT_THAT(halves, ElementsAre(0x6000, 0x4000));  // 512 and 2
  EXPECT_THAT(floats, ElementsAre(sumOfIds, 0.5, 1.5));
  EXPECT_THAT(doubles, ElementsAre(-0.25 * items, items - 2));
}

using KernelClock = Fixture;

TEST_F(KernelClock, AdvancesAndAgreesWithItsHalves) {
  std::vector<cl_ulong> ticks(3);
  run(R"(kernel void time(global ulong* ticks) {
        ticks[0] = clock_read_device();
        uint2 halves = clock_read_hilo_device();
        ticks[1] = upsample(halves.hi, halves.lo);
        ticks[2] = clock_read_device();
      })",
      {1}, ticks);
  EXPECT_TRUE(std::ranges::is_sorted(ticks));
  EXPECT_GT(ticks[0], 0);
}

}  // namespace
}  // namespace weft::test
