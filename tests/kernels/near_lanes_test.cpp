// Accesses whose lanes lie close together but at no stride, and updates by compare-and-swap.
#include <fmt/format.h>

#include <numeric>

#include "support/fixture.h"

namespace weft::test {
namespace {

using NearLanes = Fixture;

template <class Number>
std::vector<Number> counting(size_t count) {
  std::vector<Number> values(count);
  std::iota(values.begin(), values.end(), 0);
  return values;
}

TEST_F(NearLanes, LookUpConstantTablesOfAnyLength) {
  constexpr int count = 200;
  std::vector<int> out(count);
  std::vector<int> in = counting<int>(count);
  run(R"(
    #define TEN(n) n, n + 1, n + 2, n + 3, n + 4, n + 5, n + 6, n + 7, n + 8, n + 9
    constant uchar bytes[71] = {TEN(0), TEN(10), TEN(20), TEN(30), TEN(40), TEN(50), TEN(60), 70};
    constant float reals[2][40] = {{0}, {TEN(0), TEN(10), TEN(20), TEN(30)}};
    kernel void test(global int* out, global const int* in) {
      int x = in[get_global_id(0)];
      uchar3 three = vload3(0, bytes + x % 69);
      float2 two = vload2(0, reals[1] + x % 39);
      out[get_global_id(0)] = three.x + 100 * three.z + 10000 * (int)(two.x + 100 * two.y);
    })",
      {count}, out, in);
  for (int i = 0; i < count; ++i)
    EXPECT_EQ(out[i], i % 69 + 100 * (i % 69 + 2) + 10000 * (i % 39 + 100 * (i % 39 + 1))) << i;
}

// As in the products of a quantised matrix and a vector. The last trip has few lanes.
TEST_F(NearLanes, ShareOutBlocksInALoop) {
  constexpr int lanes = 64;
  constexpr int blocks = 37;
  for (const int pitch : {32, 40}) {
    std::vector<int> out(lanes);
    run(fmt::format("#define PITCH {}\n", pitch) + R"(
      kernel void test(global int* out, global const uchar* bytes, global const short* scales,
                       global const int* words, int blocks) {
        int lane = get_local_id(0), part = lane % 4, sum = 0;
        global const int* next = words + lane / 4 * PITCH + part * 8;
        for (int block = lane / 4; block < blocks; block += 16, next += 16 * PITCH) {
          int8 product = convert_int8(vload8(part, bytes + block * PITCH)) * vload8(0, next);
          sum += (product.s0 + 3 * product.s7) * scales[block];
        }
        out[lane] = sum;
      })",
        {lanes, lanes}, out, counting<cl_uchar>(blocks * pitch), counting<cl_short>(blocks),
        counting<int>(blocks * pitch), blocks);
    for (int lane = 0; lane < lanes; ++lane) {
      int sum = 0;
      for (int block = lane / 4; block < blocks; block += 16) {
        const int first = block * pitch + lane % 4 * 8;
        sum += (first % 256 * first + 3 * ((first + 7) % 256) * (first + 7)) * block;
      }
      EXPECT_EQ(out[lane], sum) << pitch << ' ' << lane;
    }
  }
}

TEST_F(NearLanes, ReadAPictureAtEachScale) {
  constexpr int count = 160;
  std::vector<cl_uchar> in = counting<cl_uchar>(12 * count);
  const KernelHandle kernel = buildKernel(R"(
    kernel void test(global int* out, global const uchar* in, float start, float scale) {
      int i = get_global_id(0);
      uchar3 pixel = vload3((int)(start + i * scale), in);
      out[i] = pixel.x | pixel.y << 8 | pixel.z << 16;
    })");
  for (const float scale : {0.0F, 0.25F, 1.375F, 2.75F, 2.875F, 3.5F, -1.5F}) {
    const float start = scale < 0 ? 300 : 0;
    std::vector<int> out(count);
    run(kernel, {count}, out, in, start, scale);
    for (int i = 0; i < count; ++i) {
      const size_t first = 3 * static_cast<size_t>(start + static_cast<float>(i) * scale);
      EXPECT_EQ(out[i], in[first] | in[first + 1] << 8 | in[first + 2] << 16) << scale << " " << i;
    }
  }
}

TEST_F(NearLanes, StoreInAPatternWithoutTouchingIdleLanesPlaces) {
  constexpr int count = 64;
  std::vector<int> out(2 * count, -1);
  std::vector<int> in = counting<int>(count);
  run(R"(
    kernel void test(global int* out, global const int* in) {
      int i = get_local_id(0);
      if (in[i] % 3) out[(i & 1) * 64 + (i >> 1)] = in[i ^ (i >> 1 & 1)];
    })",
      {{count}, {count}}, out, in);
  std::vector<int> expected(out.size(), -1);
  for (int i = 0; i < count; ++i)
    if (i % 3 != 0) expected[(i & 1) * count + i / 2] = i ^ (i >> 1 & 1);
  EXPECT_EQ(out, expected);
}

// Every sum is exact, so the order does not matter.
TEST_F(NearLanes, AddFloatsInLocalMemoryByCompareAndSwap) {
  constexpr int count = 128;
  constexpr int rounds = 9;
  std::vector<float> out(8);
  std::vector<int> in = counting<int>(count);
  run(R"(
    #define TRY(old) atomic_cmpxchg(place, old, as_uint(as_float(old) + value))
    void add(volatile local uint* place, float value) {
      uint old = *place, found = TRY(old);
      while (found != old) old = found, found = TRY(old);
    }
    kernel void test(global float* out, global const int* in, int rounds) {
      local uint bins[8];
      int i = get_local_id(0);
      if (i < 8) bins[i] = 0;
      barrier(CLK_LOCAL_MEM_FENCE);
      for (int round = 0; round < rounds; round++)
        if (in[i] % 9 >= round) add(bins + (in[i] + round) % 8, i);
      barrier(CLK_LOCAL_MEM_FENCE);
      if (i < 8) out[i] = as_float(bins[i]);
    })",
      {{count}, {count}}, out, in, rounds);
  std::vector<float> expected(out.size());
  for (int i = 0; i < count; ++i)
    for (int round = 0; round <= i % 9; ++round) expected[(i + round) % 8] += static_cast<float>(i);
  EXPECT_EQ(out, expected);
}

TEST_F(NearLanes, ReadARowOfATileThatIsClampedAnywhere) {
  const KernelHandle kernel = buildKernel(R"(
    kernel void test(global int* out, int low, int high, int first) {
      local int tile[8][16];
      int x = get_local_id(0), y = get_local_id(1);
      tile[y][x] = 100 * y + x;
      barrier(CLK_LOCAL_MEM_FENCE);
      if (x >= first) out[16 * y + x] = tile[y][max(x - 1, low)] + 1000 * tile[y][min(x + 1, high)];
    })");
  for (const auto& [low, high, first] :
       {std::array{0, 15, 0}, {0, 15, 1}, {9, 15, 10}, {9, 15, 9}, {3, 7, 2}, {15, 0, 12}}) {
    std::vector<int> out(128, -1);
    run(kernel.get(), {{16, 8}, {16, 8}}, out, low, high, first);
    for (int i = 0; i < 128; ++i) {
      const int x = i % 16;
      const int sum = 100100 * (i / 16) + std::max(x - 1, low) + 1000 * std::min(x + 1, high);
      ASSERT_EQ(out[i], x >= first ? sum : -1) << i << " within " << low << " and " << high;
    }
  }
}

// The bytes wrap, and must not carry into their neighbours.
TEST_F(NearLanes, CountInBinsOfTheirOwn) {
  constexpr int items = 64;
  constexpr int trips = 40;
  std::vector<cl_uchar> out(size_t{items} * 8);
  run(R"(
    kernel void test(global uchar* out, global const int* in, int trips) {
      local uchar bins[64 * 40];
      int own = get_local_id(0);
      for (int i = 0; i < 8; i++) bins[own * 40 + i] = 0;
      for (int i = 0; i < trips; i++) bins[own * 40 + in[i * 64 + own] % 7] += 90 + i;
      barrier(CLK_LOCAL_MEM_FENCE);
      for (int i = 0; i < 8; i++) out[own * 8 + i] = bins[own * 40 + i];
    })",
      {items, items}, out, counting<int>(size_t{items} * trips), trips);
  std::vector<cl_uchar> expected(out.size());
  for (int i = 0; i < items * trips; ++i) expected[i % items * 8 + i % 7] += 90 + i / items;
  EXPECT_EQ(out, expected);
}

}  // namespace
}  // namespace weft::test
