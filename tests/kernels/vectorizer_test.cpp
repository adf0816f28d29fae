// Small kernels on the edges of what the vectoriser may assume about the lanes of a packet.

#include <bit>
#include <numeric>

#include "support/fixture.h"
#include "support/guarded_memory.h"

namespace weft::test {
namespace {

using Vectorizer = Fixture;

// The first lanes leave first, and their counters then go on below zero.
TEST_F(Vectorizer, ExtendsACounterThatOnlyItsLoopTestKeepsPositive) {
  std::vector<cl_long> out(61);
  std::vector<int> in(out.size());
  std::iota(in.begin(), in.end(), 0);
  run(R"(
    kernel void test(global long* out, global const int* in, int step) {
      long sum = 0;
      for (int i = get_global_id(0); i >= 0; i -= step) sum += in[i] + (long)i;
      out[get_global_id(0)] = sum;
    })",
      {out.size()}, out, in, 5);
  for (int id = 0; id < std::ssize(out); ++id) {
    cl_long sum = 0;
    for (int i = id; i >= 0; i -= 5) sum += 2 * i;
    EXPECT_EQ(out[id], sum) << id;
  }
}

TEST_F(Vectorizer, KeepsOutOfLockstepWhereALockIsTestedThroughMemory) {
  std::vector<int> lockAndCount(2);
  run(R"(
    kernel void test(volatile global int* shared) {
      volatile int wasTaken;
      do wasTaken = atomic_xchg(shared, 1); while (wasTaken);
      ++shared[1];
      atomic_xchg(shared, 0);
    })",
      {61}, lockAndCount);
  EXPECT_THAT(lockAndCount, testing::ElementsAre(0, 61));
}

// The index of the first row wraps, and the later rows must not be measured from its extension.
TEST_F(Vectorizer, FindsRowsBehindAnInactiveOneWhoseIndexWraps) {
  constexpr size_t side = 16;
  std::vector<int> out(side * side);
  std::vector<int> in(side * side);
  std::iota(in.begin(), in.end(), 1);
  run(R"(
    kernel void test(global int* out, global const int* in) {
      uint x = get_global_id(0), y = get_global_id(1);
      int sum = 0;
      for (int k = 0; k < get_global_size(0); k++) sum += in[k * 16 + x];
      if (y >= 3) sum *= in[y - 3];
      out[y * 16 + x] = sum;
    })",
      {{side, side}}, out, in);
  for (int i = 0; i < std::ssize(out); ++i)
    EXPECT_EQ(out[i], (1920 + 16 * (i % 16 + 1)) * std::max(i / 16 - 2, 1)) << i;
}

// Such stores bypass the caches where a packet starts a cache line, which only one offset allows.
TEST_F(Vectorizer, FillsABufferThatIsLargerThanTheCaches) {
  const auto cache = info<cl_ulong>(clGetDeviceInfo, device, CL_DEVICE_GLOBAL_MEM_CACHE_SIZE);
  const size_t count = std::max<size_t>(cache, 8 << 20) / sizeof(cl_ulong) + 21;
  const KernelHandle kernel = buildKernel(R"(
    kernel void test(global ulong* out, uint offset) {
      out[get_global_id(0) + offset] = 3 * get_global_id(0) + offset;
    })");
  const MemHandle buffer = createBuffer((count + 1) * sizeof(cl_ulong));
  for (const cl_uint offset : {0, 1}) {
    run(kernel, {count}, buffer, offset);
    const std::vector<cl_ulong> values = read<cl_ulong>(buffer);
    const cl_ulong* written = values.data() + offset;
    size_t right = 0;
    while (right < count && written[right] == 3 * right + offset) ++right;
    EXPECT_EQ(right, count);
  }
}

// There are too many sums for the registers at every level, so the loop runs once for each share.
TEST_F(Vectorizer, KeepsEverySumOfALoopThatIsSharedOut) {
  constexpr int items = 7;
  constexpr int sums = 20;
  constexpr int trips = 5;
  std::vector<int> out(items * sums * 16);
  std::vector<int> in(items * trips * 16);
  std::iota(in.begin(), in.end(), 1);
  run(R"(
    kernel void test(global int16* out, global const int16* in, int n) {
      int id = get_global_id(0), size = get_global_size(0);
      float16 sum[20];
      for (int r = 0; r < 20; r++) sum[r] = r;
      for (int k = 0; k < n; k++) {
        float16 value = convert_float16(in[k * size + id]);
        for (int r = 0; r < 20; r++) sum[r] = fma(value, (float16)(k * r + 1), sum[r]);
      }
      for (int r = 0; r < 20; r++) out[r * size + id] = convert_int16(sum[r]);
    })",
      {items}, out, in, trips);
  for (int i = 0; i < std::ssize(out); ++i) {
    const int r = i / (items * 16);
    int sum = r;
    for (int k = 0; k < trips; ++k) sum += in[k * items * 16 + i % (items * 16)] * (k * r + 1);
    ASSERT_EQ(out[i], sum) << i;
  }
}

TEST_F(Vectorizer, RetriesAnExchangeOnALocalVariable) {
  std::vector<float> sums(3);
  run(R"(
    kernel void test(global float* sums) {
      local int total;
      if (get_local_id(0) == 0) total = as_int(0.0f);
      barrier(CLK_LOCAL_MEM_FENCE);
      int seen;
      do seen = total;
      while (atomic_cmpxchg(&total, seen, as_int(as_float(seen) + get_local_id(0))) != seen);
      barrier(CLK_LOCAL_MEM_FENCE);
      sums[get_group_id(0)] = as_float(total);
    })",
      {3 * 40, 40}, sums);
  EXPECT_THAT(sums, testing::Each(780));
}

// The address is the same for all, but the lock gives each work-item another value.
TEST_F(Vectorizer, KeepsWhatEachWorkItemReadUnderALockAcrossABarrier) {
  std::vector<int> lockAndCount(2);
  std::vector<int> tickets(40);
  run(R"(
    kernel void test(global int* shared, global int* tickets) {
      global atomic_int* lock = (global atomic_int*)shared;
      while (atomic_exchange(lock, 1)) {}
      int ticket = shared[1]++;
      atomic_store(lock, 0);
      barrier(CLK_GLOBAL_MEM_FENCE);
      ++tickets[ticket];
    })",
      {40, 40}, lockAndCount, tickets);
  EXPECT_THAT(tickets, testing::Each(1));
}

// One work-item runs the loop, so LLVM's loop vectoriser gets it.
TEST_F(Vectorizer, SeesThatAChosenPointerMayLeadIntoALocalArray) {
  std::vector<int> out(1);
  run(R"(
    kernel void test(global int* out, int takesFirst, int n) {
      local int first[256], second[256];
      local int* chosen = takesFirst ? first : second;
      for (int i = 0; i <= n; i++) first[i] = 0;
      barrier(CLK_LOCAL_MEM_FENCE);
      for (int i = 0; i < n; i++) chosen[i + 1] = first[i] + 1;
      barrier(CLK_LOCAL_MEM_FENCE);
      *out = chosen[n];
    })",
      {1, 1}, out, 1, 200);
  EXPECT_EQ(out[0], 200);
}

// The function is called too often to be inlined.
TEST_F(Vectorizer, CopiesAStructThatIsPassedByValueAndByAddress) {
  std::vector<int> out(21);
  run(R"(
    #define NINE(x) x; x; x; x; x; x; x; x; x
    typedef struct { long parts[8]; } Number;
    void reverse(private Number* to, Number from, int n) {
      for (int i = 0; i < n; i++) to->parts[i] = from.parts[n - 1 - i];
      NINE(to->parts[n - 1] ^= to->parts[n - 2] ^ (n - 2));
    }
    kernel void test(global int* out, int n) {
      Number number;
      for (int i = 0; i < 8; i++) number.parts[i] = i + 8 * get_global_id(0);
      if (n > 8) { NINE(NINE(reverse(&number, number, n))); }
      reverse(&number, number, n);
      out[get_global_id(0)] = number.parts[5];
    })",
      {out.size()}, out, 8);
  for (int id = 0; id < std::ssize(out); ++id) EXPECT_EQ(out[id], 2 + 8 * id) << id;
}

// No lane takes them, so none of these may hold up the packet, or keep it from the code behind.
TEST_F(Vectorizer, PassesByLoopsWithNoExit) {
  std::vector<int> out(100, 1);
  run(R"(
    kernel void test(global int* out, int never) {
      int i = get_global_id(0), x = out[i];
      if (i == never) for (;;) out[i] += 1;
      if (i % 3) {
        if (x != never) x += 10; else for (;;) {}
      } else if (i > never) {
        if (x) for (;;) out[i] = 2; else for (;;) out[i] = 3;
      }
      for (int k = 0; k < i % 5; ++k) {
        if (k + i >= never) for (;;) {}
        x += 100;
      }
      if (x < never) out[i] = x; else for (;;) out[i] *= 3;
    })",
      {out.size()}, out, 1000);
  for (int i = 0; i < std::ssize(out); ++i)
    EXPECT_EQ(out[i], 1 + (i % 3 ? 10 : 0) + i % 5 * 100) << i;
}

// Nothing tells the launch how far such a pointer reaches.
TEST_F(Vectorizer, ReachesFarBehindAPointerThatItReadsFromMemory) {
  constexpr size_t step = size_t{1} << 28;
  constexpr size_t items = 20;
  const GuardedMemory pages(items * step, GuardedMemory::Guard::before);
  void* memory = pages.data();
  auto* bytes = static_cast<char*>(memory);
  for (size_t i = 0; i < items; ++i) bytes[i * step] = static_cast<char>(i + 1);
  std::vector<int> out(items);
  run(R"(
    typedef struct { global const char* bytes; } View;
    kernel void test(global int* out, View view, ulong step) {
      out[get_global_id(0)] = view.bytes[get_global_id(0) * step];
    })",
      {items}, out, bytes, step);
  for (size_t i = 0; i < items; ++i) EXPECT_EQ(out[i], i + 1) << i;
}

// The ends of the window are clamped, or wrap, in only some lanes of a packet.
TEST_F(Vectorizer, SumsAWindowUpToItsBorders) {
  constexpr cl_uint radius = 3;
  for (const cl_uint first : {0U, 0U - 150}) {
    std::vector<cl_uint> out(300);
    run(R"(
      kernel void test(global uint* out, uint first, uint radius) {
        uint x = first + (uint)get_global_id(0), sum = 0;
        for (uint u = x < radius ? 0 : x - radius; u < x + radius; u++) sum = 3 * sum + u;
        out[get_global_id(0)] = sum;
      })",
        {out.size()}, out, first, radius);
    for (cl_uint i = 0; i < out.size(); ++i) {
      const cl_uint x = first + i;
      cl_uint sum = 0;
      for (cl_uint u = x < radius ? 0 : x - radius; u < x + radius; u++) sum = 3 * sum + u;
      ASSERT_EQ(out[i], sum) << x;
    }
  }
}

TEST_F(Vectorizer, RunsEachTripOnceInALoopThatLanesBreakOutOf) {
  for (const std::string before : {"", "out[x] += 1000;"}) {
    std::vector<int> out(300);
    std::vector<int> in(out.size());
    std::iota(in.begin(), in.end(), 0);
    run("#define BEFORE " + before + R"(
      kernel void test(global int* out, global const int* in, int count, int step) {
        int x = get_global_id(0);
        for (int j = 0; j < count; j++) {
          BEFORE
          if (x < j * step) break;
          out[x] += in[x - j * step];
        }
      })",
        {out.size()}, out, in, 3, 70);
    for (int x = 0; x < std::ssize(out); ++x) {
      int sum = before.empty() ? 0 : 1000 * std::min(x / 70 + 2, 3);
      for (int j = 0; j < 3; j++) sum += std::max(x - j * 70, 0);
      ASSERT_EQ(out[x], sum) << x << before;
    }
  }
}

// With eight lanes, it has a shuffle of 64 bytes that LLVM cannot lower with VBMI.
TEST_F(Vectorizer, StoresSplatsOfBytesBackwards) {
  constexpr size_t count = 63;
  std::vector<cl_uchar> out(8 * count, 1);
  run(buildKernel(R"(
    kernel void test(global uchar8* out) {
      ulong i = get_global_id(0);
      out[62 - i] += ctz((uchar8)((uchar)i));
    })",
                  "-cl-std=CL3.0")
          .get(),
      {count}, out);
  for (size_t i = 0; i < out.size(); ++i)
    ASSERT_EQ(out[i], 1 + std::countr_zero(static_cast<cl_uchar>(count - 1 - i / 8))) << i;
}

TEST_F(Vectorizer, TakesTheHighProductOfAnIndexThatCountsDown) {
  std::vector<cl_ulong> out(300);
  run(R"(
    kernel void test(global ulong* out, ulong last) {
      size_t i = get_global_id(0);
      out[i] = mul_hi(last - i, i);
    })",
      {out.size()}, out, ~cl_ulong{0});
  for (size_t i = 1; i < out.size(); ++i) ASSERT_EQ(out[i], i - 1) << i;
}

}  // namespace
}  // namespace weft::test
