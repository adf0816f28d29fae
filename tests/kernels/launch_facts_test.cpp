// Code that was made for the arguments and buffers of one launch must not spoil another.
#include <array>
#include <numeric>

#include "support/fixture.h"

namespace weft::test {
namespace {

using LaunchFacts = Fixture;

std::vector<int> countTo(size_t count) {
  std::vector<int> values(count);
  std::iota(values.begin(), values.end(), 0);
  return values;
}

TEST_F(LaunchFacts, FollowStridesAndDivisorsThatChange) {
  const KernelHandle kernel = buildKernel(R"(
    kernel void test(global int* out, global const int* in, char stride, long period, int add) {
      int i = get_global_id(0);
      out[i] = in[i * stride] + i % period * 1000 + add;
    })");
  constexpr int count = 300;
  const std::vector<int> in = countTo(size_t{70} * count);
  const std::tuple<cl_char, cl_long, int> launches[] = {
      {1, 8, 1}, {1, 8, 2}, {2, 8, 2},  {1, 8, 3}, {2, (cl_long{1} << 32) + 8, 3},
      {0, 3, 3}, {1, 8, 0}, {70, 8, 1}, {2, -8, 1}};
  for (const auto& [stride, period, add] : launches) {
    std::vector<int> out(count);
    run(kernel.get(), {count}, out, in, stride, period, add);
    for (int i = 0; i < count; ++i)
      ASSERT_EQ(out[i], i * stride + i % period * 1000 + add) << i << " at " << int{stride};
  }
}

TEST_F(LaunchFacts, FollowTheTopBitsOfAnIntegerOfOddWidth) {
  const KernelHandle kernel = buildKernel(R"(
    kernel void test(global int* out, global const int* in, unsigned _BitInt(12) stride) {
      int i = get_global_id(0);
      out[i] = in[i * (int)stride];
    })");
  const std::vector<int> in = countTo(size_t{257} * 100);
  for (const cl_ushort stride : {1, 257}) {
    std::vector<int> out(100);
    run(kernel.get(), {out.size()}, out, in, stride);
    for (int i = 0; i < 100; ++i) ASSERT_EQ(out[i], i * stride) << i;
  }
}

TEST_F(LaunchFacts, FollowStridesInVectorsAndStructs) {
  struct View {
    cl_long period;
    cl_int stride, add;
  };
  constexpr int count = 100;
  const std::vector<int> in = countTo(size_t{4} * count);
  const std::pair<View, cl_int4> changes[] = {{{8, 1, 5}, {{7, 1, 2, 0}}},
                                              {{8, 2, 0}, {{0, 1, 0, 0}}},
                                              {{8, 1, 0}, {{0, 3, 0, 0}}},
                                              {{(cl_long{1} << 32) + 8, 1, 0}, {{0, 1, 0, 0}}}};
  for (const auto& change : changes) {
    const KernelHandle kernel = buildKernel(R"(
      typedef struct { long period; int stride, add; } View;
      kernel void test(global int* out, global const int* in, View view, int4 size) {
        int i = get_global_id(0);
        out[i] = in[i * view.stride] + in[i * size.y + size.x] * 500 + i % view.period + view.add;
      })");
    for (const auto& [view, size] : {std::pair<View, cl_int4>{{8, 1, 0}, {{0, 1, 0, 0}}}, change}) {
      std::vector<int> out(count);
      run(kernel.get(), {count}, out, in, view, size);
      for (int i = 0; i < count; ++i)
        ASSERT_EQ(out[i],
                  i * view.stride + (i * size.s[1] + size.s[0]) * 500 + i % view.period + view.add);
    }
  }
}

// The buffers outgrow the caches, so the loop is cut. The last columns and rows make partial
// packets.
TEST_F(LaunchFacts, MultiplyLargeMatrices) {
  constexpr int rows = 131;
  constexpr int columns = 4099;
  constexpr int depth = 600;
  const std::vector<int> a = countTo(size_t{rows} * depth);
  const std::vector<int> b = countTo(size_t{depth} * columns);
  const KernelHandle kernel = buildKernel(R"(
    kernel void test(global uint* c, global uint* a, global uint* b, int columns, int depth) {
      int x = get_global_id(0), y = get_global_id(1);
      if (x >= columns) return;
      uint sum = 0;
      for (int k = 0; k < depth; k++) sum = 3 * sum + a[y * depth + k] * b[k * columns + x];
      c[y * columns + x] = sum;
    })");
  for (const int height : {rows, 1}) {
    std::vector<unsigned> c(static_cast<size_t>(height) * columns);
    run(kernel.get(), {{columns + 61, height}}, c, a, b, columns, depth);
    for (size_t i = 0; i < c.size(); i += height == 1 ? 1 : 61) {
      unsigned sum = 0;
      for (size_t k = 0; k < depth; ++k)
        sum = 3 * sum +
              static_cast<unsigned>(a[i / columns * depth + k]) * b[k * columns + i % columns];
      ASSERT_EQ(c[i], sum) << i;
    }
  }
}

// The first range gets the widest packets, which then serve ranges that they do not fit.
TEST_F(LaunchFacts, MultiplyMatricesInRangesThatAreRoundOrNot) {
  const KernelHandle kernel = buildKernel(R"(
    kernel void test(global int* c, global const int* a, global const int* b, int n, int depth) {
      int x = get_global_id(0), y = get_global_id(1), sum = 0;
      if (x >= n || y >= n) return;
      for (int k = 0; k < depth; k++) sum += a[y * depth + k] * b[k * n + x];
      c[y * n + x] = sum;
    })");
  constexpr int depth = 70;
  for (const auto& [range, n] : {std::pair(256, 256), {320, 301}, {259, 259}}) {
    const std::vector<int> in = countTo(size_t{depth} * n);
    std::vector<int> signs(in.size());
    for (const int i : in) signs[i] = i % 3 - 1;
    std::vector<int> expected(size_t{1} * n * n);
    for (int i = 0; i < n * n; ++i)
      for (int k = 0; k < depth; ++k) expected[i] += signs[i / n * depth + k] * in[k * n + i % n];
    std::vector<int> out(expected.size());
    const size_t size = range;
    run(kernel.get(), {{size, size}}, out, std::as_const(signs), in, n, depth);
    ASSERT_EQ(out, expected) << range;
  }
}

// Where the index wraps within a packet, a loop over the lanes reads the vectors.
TEST_F(LaunchFacts, CutNoLoopOverLanes) {
  constexpr int columns = 4096;
  constexpr int rows = 600;
  std::vector<int> out(columns);
  std::vector<int> count = {0};
  run(R"(kernel void test(global int* out, global int* table, global int* matrix, global int* count,
                          int columns, int rows) {
           int x = get_global_id(0), sum = 0;
           for (int y = 0; y < rows; y++) sum += matrix[y * columns + x];
           atomic_inc(count);
           out[x] = sum + vload4(0, table + x % (rows / 2)).z;
         })",
      {columns}, out, countTo(303), std::vector<int>(size_t{columns} * rows, 1), count, columns,
      rows);
  for (int x = 0; x < columns; ++x) ASSERT_EQ(out[x], rows + x % 300 + 2) << x;
}

TEST_F(LaunchFacts, TransposeInStripsThatTheRangeCutsShort) {
  constexpr int width = 77;
  constexpr int height = 301;
  std::vector<int> out(size_t{width} * height);
  run(R"(kernel void test(global int* out, global int* in, int width, int height) {
           int x = get_global_id(0) - 3, y = get_global_id(1) - 9;
           out[x * height + y] += in[y * width + x];
         })",
      {{width, height}, {}, {3, 9}}, out, countTo(out.size()), width, height);
  for (int i = 0; i < width * height; ++i) ASSERT_EQ(out[i], i % height * width + i / height) << i;
}

TEST_F(LaunchFacts, LeaveTheOffsetOutOfIdsMadeOfGroups) {
  const KernelHandle kernel = buildKernel(R"(
    kernel void test(global int* out) {
      uint x = (uint)get_group_id(0) * 8 - 1 + (uint)get_local_id(0);
      int y = get_group_id(1) * get_local_size(1) + get_local_id(1);
      out[y * 48 + (x + 1)] += 1000 * y + get_global_id(0) + get_num_groups(0);
    })");
  constexpr int width = 48;
  constexpr int height = 12;
  constexpr int offset = 5;
  for (const auto& [columns, rows] : {std::pair(8, 4), {8, 3}, {4, 4}}) {
    std::vector<int> out(size_t{width} * height);
    std::vector<int> expected = out;
    const int used = width / 8 * columns;
    run(kernel.get(), {{used, height}, {columns, rows}, {offset, 7}}, out);
    for (int y = 0; y < height; ++y)
      for (int x = 0; x < used; ++x)
        expected[y * width + x / columns * 8 + x % columns] = 1000 * y + x + offset + width / 8;
    EXPECT_EQ(out, expected) << columns << 'x' << rows;
  }
}

// Each thread sums the first bins in a window, which grows, and locks the rest.
TEST_F(LaunchFacts, LoseNoAdditionToATally) {
  const KernelHandle kernel = buildKernel(R"(
    #pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
    kernel void test(global int* bins, global long* total, uint binCount) {
      uint key = (uint)get_global_id(0) * 2654435761u % binCount;
      atomic_add(bins + key, key % 3);
      if (key % 5 == 0) atomic_dec(bins + key / 2);
      atom_add(total, key);
    })");
  for (const auto& [count, binCount] : {std::pair(7U, 3U), {5000, 61}, {1'500'000, 600'000}}) {
    std::vector<int> bins(binCount, 10);
    std::vector<int> expected = bins;
    std::vector<cl_long> total = {1};
    cl_long expectedTotal = 1;
    for (unsigned id = 0; id < count; ++id) {
      const unsigned key = id * 2654435761U % binCount;
      expected[key] += key % 3;
      if (key % 5 == 0) --expected[key / 2];
      expectedTotal += key;
    }
    run(kernel.get(), {count}, bins, total, binCount);
    EXPECT_TRUE(bins == expected) << count;
    EXPECT_EQ(total[0], expectedTotal);
  }
}

TEST_F(LaunchFacts, KeepTheCarriesOfATallyThatStartsWithinAnElement) {
  const KernelHandle kernel = buildKernel(R"(
    #pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
    kernel void test(global int* header) {
      atom_dec((global long*)(header + 1) + get_global_id(0) % 2);
    })");
  std::array<cl_long, 3> words = {};
  const MemHandle header = create(clCreateBuffer, context, CL_MEM_USE_HOST_PTR, sizeof words - 4,
                                  reinterpret_cast<char*>(words.data()) + 4);
  run(kernel.get(), {4000}, header);
  EXPECT_THAT(words, testing::ElementsAre(0, -2000, -2000));
}

}  // namespace
}  // namespace weft::test
