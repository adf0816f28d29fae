// Copies of tiles to local memory, in the interior of an image and at its borders.
#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "support/fixture.h"

namespace weft::test {
namespace {

using Tiles = Fixture;

std::vector<cl_uchar> noise(size_t count) {
  std::vector<cl_uchar> bytes(count);
  for (size_t i = 0; i < count; ++i) bytes[i] = i * i / 7 + i;
  return bytes;
}

// One width after the other, so that a tile ends before the border, on it, and past it.
TEST_F(Tiles, HoldTheirHaloUpToEachBorder) {
  constexpr int side = 48;
  const KernelHandle kernel = buildKernel(R"(
    kernel void test(global int* out, global const uchar* in, int pitch, int columns, int rows) {
      local uchar tile[18 * 18];
      int x = get_local_id(0), y = get_local_id(1);
      for (int i = x * 16 + y; i < 18 * 18; i += 256) {
        int column = get_group_id(0) * 16 + i % 18 - 1, row = get_group_id(1) * 16 + i / 18 - 1;
        tile[i] = column >= 0 && column < columns ? in[clamp(row, 0, rows - 1) * pitch + column] : 9;
      }
      barrier(CLK_LOCAL_MEM_FENCE);
      out[get_global_linear_id()] = tile[y * 18 + x] + 1000 * tile[(y + 2) * 18 + x + 2];
    })",
                                          "-cl-std=CL3.0");
  constexpr int pitch = 70;
  const std::vector<cl_uchar> in = noise(pitch * side);
  for (const auto& [columns, rows] : {std::pair(32, 40), {33, 33}, {40, 32}, {49, 48}}) {
    std::vector<int> out(side * side);
    run(kernel, {{side, side}, {16, 16}}, out, in, pitch, columns, rows);
    const auto at = [&, columns = columns, rows = rows](int x, int y) {
      return x >= 0 && x < columns ? in[std::clamp(y, 0, rows - 1) * pitch + x] : 9;
    };
    for (int i = 0; i < side * side; ++i)
      ASSERT_EQ(out[i], at(i % side - 1, i / side - 1) + 1000 * at(i % side + 1, i / side + 1))
          << columns << ' ' << rows << ' ' << i;
  }
}

// Such a tile may lie in planes. Its own elements serve as indices, and are read in every size.
TEST_F(Tiles, OfVectorsKeepEachComponent) {
  constexpr int items = 32;
  constexpr int rows = 5;
  const KernelHandle kernel = buildKernel(R"(
    kernel void test(global int* out, global const int4* in, int rows) {
      local int4 tile[6][32];
      int x = get_local_id(0), sum = 0;
      for (int row = 0; row < 6; row++) tile[row][x] = in[row * 32 + x];
      tile[1][x].z = -x;
      barrier(CLK_LOCAL_MEM_FENCE);
      for (int row = 1; row <= rows; row++) {
        int4 above = tile[row - 1][x];
        int2 half_of_it = tile[row][x].hi;
        sum = sum * 3 + above.x - above.y * 2 + above.z * above.w + half_of_it.x - half_of_it.y;
      }
      out[x] = sum + tile[2][tile[0][x].w % 32].y;
    })");
  std::vector<int> in(6 * items * 4);
  std::ranges::copy(noise(in.size()), in.begin());
  std::vector<int> out(items);
  run(kernel, {{items}, {items}}, out, in, rows);
  const auto at = [&](int row, int x, int i) {
    return row == 1 && i == 2 ? -x : in[(row * items + x) * 4 + i];
  };
  for (int x = 0; x < items; ++x) {
    int sum = 0;
    for (int row = 1; row <= rows; ++row)
      sum = sum * 3 + at(row - 1, x, 0) - at(row - 1, x, 1) * 2 +
            at(row - 1, x, 2) * at(row - 1, x, 3) + at(row, x, 2) - at(row, x, 3);
    EXPECT_EQ(out[x], sum + at(2, at(0, x, 3) % items, 1)) << x;
  }
}

TEST_F(Tiles, FollowAPitchThatIsNegativeOrWraps) {
  constexpr int items = 64;
  const KernelHandle kernel = buildKernel(R"(
    kernel void test(global int* out, global const uchar* in, uint start, uint pitch) {
      local uchar tile[64];
      uint i = get_local_id(0);
      tile[i] = in[min(start + i / 21 * pitch + i % 21, 999u)];
      barrier(CLK_LOCAL_MEM_FENCE);
      out[i] = tile[63 - i];
    })");
  const std::vector<cl_uchar> in = noise(1000);
  for (const auto& [start, pitch] : std::initializer_list<std::pair<cl_uint, cl_uint>>{
           {0, 100}, {700, 100}, {300, -100}, {299, -100}, {5, 1U << 31}, {-10, 100}, {980, 0}}) {
    std::vector<int> out(items);
    run(kernel, {items, items}, out, in, start, pitch);
    for (cl_uint i = 0; i < items; ++i)
      ASSERT_EQ(out[63 - i], in[std::min(start + i / 21 * pitch + i % 21, 999U)])
          << start << ' ' << i;
  }
}

TEST_F(Tiles, KeepTheLastOfTwoStoresAndConvertPixels) {
  constexpr int items = 64;
  const std::vector<cl_uchar> in = noise(600);
  std::vector<float> out(items);
  run(R"(
    kernel void test(global float* out, global const uchar* in, int pitch, float scale) {
      local float3 tile[64];
      int i = get_local_id(0);
      tile[i] = -1;
      if (i % 20 < 18) tile[i] = convert_float3(vload3(i % 20, in + i / 20 * pitch)) * scale;
      barrier(CLK_LOCAL_MEM_FENCE);
      out[i] = tile[63 - i].x + 1024 * tile[63 - i].z;
    })",
      {items, items}, out, in, 100, 2.0F);
  for (int i = 0; i < items; ++i) {
    const int first = i / 20 * 100 + i % 20 * 3;
    EXPECT_EQ(out[63 - i], i % 20 < 18 ? 2 * in[first] + 2048 * in[first + 2] : -1025) << i;
  }
}

TEST_F(Tiles, MirrorRowsInALoop) {
  constexpr int side = 64;
  const std::vector<cl_uchar> in = noise(side * 21);
  std::vector<int> out(side * side);
  run(R"(
    kernel void test(global int* out, global const uchar* in, int rows) {
      int x = get_global_id(0), y = get_global_id(1) - 3;
      while (y < 0 || y >= rows) y = y < 0 ? -y : 2 * rows - 2 - y;
      out[get_global_id(1) * 64 + x] = in[y * 64 + x];
    })",
      {{side, side}}, out, in, 21);
  for (int i = 0; i < side * side; ++i) {
    const int y = std::abs(i / side - 3) % 40;
    ASSERT_EQ(out[i], in[std::min(y, 40 - y) * side + i % side]) << i;
  }
}

// The pointer crosses a barrier, so the region cannot see where it leads.
TEST_F(Tiles, KeepTheOrderOfStoresThroughAPointerIntoThem) {
  constexpr int items = 64;
  const std::vector<cl_uchar> in = noise(900);
  std::vector<int> out(items);
  run(R"(
    kernel void test(global int* out, global const uchar* in, int pitch, int swaps) {
      local uchar first[64], second[64];
      local uchar *back = first, *front = second;
      for (int k = 0; k < swaps; ++k) {
        local uchar* spare = back;
        back = front;
        front = spare;
      }
      int i = get_local_id(0), place = i / 20 * pitch + i % 20;
      barrier(CLK_LOCAL_MEM_FENCE);
      second[i] = 3;
      back[i] = in[place];
      first[i] = in[place + 500];
      barrier(CLK_LOCAL_MEM_FENCE);
      out[i] = first[63 - i] + second[63 - i];
    })",
      {items, items}, out, in, 100, 2);
  for (int i = 0; i < items; ++i) EXPECT_EQ(out[63 - i], in[i / 20 * 100 + i % 20 + 500] + 3) << i;
}

// The old sum is still needed when the new one crosses a barrier, and the two values swap places.
TEST_F(Tiles, LeaveValuesThatGoRoundTheirLoopApart) {
  constexpr int items = 32;
  std::vector<cl_uint> out(items);
  std::iota(out.begin(), out.end(), 1);
  run(R"(
    kernel void test(global uint* out, int trips) {
      local uint tile[32];
      uint i = get_local_id(0), sum = out[i], old = 0, a = sum * sum, b = sum + 5;
      for (int trip = 0; trip < trips; ++trip) {
        tile[i] = a;
        barrier(CLK_LOCAL_MEM_FENCE);
        old = sum;
        sum += tile[31 - i];
        barrier(CLK_LOCAL_MEM_FENCE);
        uint spare = a;
        a = b;
        b = spare;
      }
      out[i] = sum + 3 * old + 7 * a;
    })",
      {items, items}, out, 101);
  for (cl_uint i = 0; i < items; ++i) {
    const cl_uint square = (items - i) * (items - i);
    const cl_uint old = i + 1 + 50 * (square + items - i + 5);
    EXPECT_EQ(out[i], old + square + 3 * old + 7 * (i + 6)) << i;
  }
}

TEST_F(Tiles, EndEachRowsLoopAtItsOwnPointer) {
  const KernelHandle kernel = buildKernel(R"(
    kernel void test(global float* out, int rows, int pitch) {
      local float tile[1024];
      int x = get_local_id(0), y = get_local_id(1);
      for (int i = y * 16 + x; i < 1024; i += 256) tile[i] = 1;
      barrier(CLK_LOCAL_MEM_FENCE);
      local float *row = tile + y * 16, *end = tile + rows * 16;
      float sum = 0;
      do { sum += row[x]; row += 256; } while (row < end);
      out[x * pitch + y] = sum;
    })");
  constexpr int pitch = 100;
  for (const int rows : {37, 34, 48, 19}) {
    std::vector<float> out(size_t{16} * pitch);
    run(kernel.get(), {{16, 16}, {16, 16}}, out, rows, pitch);
    for (int x = 0; x < 16; ++x)
      for (int y = 0; y < 16; ++y)
        ASSERT_EQ(out[x * pitch + y], (rows - y + 15) / 16) << y << " of " << rows << " rows";
  }
}

}  // namespace
}  // namespace weft::test
