// Sub-groups of every size that a kernel can require, and the functions of cl_intel_subgroups.
#include <CL/cl_ext.h>
#include <fmt/core.h>

#include <numeric>

#include "support/fixture.h"

namespace weft::test {
namespace {

using testing::Each;
using testing::HasSubstr;

class SubGroupsOfSize : public Fixture, public testing::WithParamInterface<int> {
 protected:
  KernelHandle build(const std::string& parameters, const std::string& body) {
    return buildKernel(fmt::format(R"(
      #define SIZE {}
      __attribute__((intel_reqd_sub_group_size(SIZE))) kernel void k({}) {{
        int id = get_global_id(0), lane = id % SIZE, first = id - lane;
        {}
      }})",
                                   GetParam(), parameters, body),
                       "");
  }

  // Each condition must be true in every work-item. `same` is `id`, unknown to the compiler.
  void expectTrue(int items, const std::vector<std::string>& conditions) {
    std::string body = "int same = ids[id];";
    for (size_t i = 0; i < conditions.size(); ++i)
      body += fmt::format("out[{} + id] = {};\n", i * items, conditions[i]);
    std::vector<int> ids(items);
    std::iota(ids.begin(), ids.end(), 0);
    std::vector<int> out(items * conditions.size());
    run(build("global int* out, global uint* ids", body).get(), {items, items}, out, ids);
    for (size_t i = 0; i < conditions.size(); ++i)
      EXPECT_THAT(std::vector(&out[i * items], &out[i * items] + items), Each(1)) << conditions[i];
  }
};

TEST_P(SubGroupsOfSize, AreReported) {
  const size_t size = GetParam();
  const KernelHandle kernel = build("", "");
  const auto ask = [&](cl_kernel_sub_group_info name, size_t input) {
    return info<size_t>(clGetKernelSubGroupInfo, kernel, device, name, sizeof input, &input);
  };
  EXPECT_EQ(ask(CL_KERNEL_COMPILE_SUB_GROUP_SIZE_INTEL, 0), size);
  EXPECT_EQ(ask(CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE, 256), size);
  EXPECT_EQ(ask(CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE, 2 * size + 1), 3);
  EXPECT_EQ(ask(CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT, 3), 3 * size);
  EXPECT_THAT(info<std::vector<size_t>>(clGetDeviceInfo, device, CL_DEVICE_SUB_GROUP_SIZES_INTEL),
              testing::Contains(size));
}

TEST_P(SubGroupsOfSize, FoldAndVoteWithAShortOneAtTheEnd) {
  expectTrue(2 * GetParam() + 3,
             {"get_max_sub_group_size() == SIZE && get_num_sub_groups() == 3",
              "get_sub_group_id() == id / SIZE && get_sub_group_local_id() == lane",
              "get_sub_group_size() == (first < 2 * SIZE ? SIZE : 3)",
              "sub_group_reduce_max(same) == first + get_sub_group_size() - 1",
              "sub_group_scan_exclusive_add(same - first + 1.0f) == lane * (lane + 1) / 2",
              "intel_sub_group_scan_inclusive_add((char)(same >= 0)) == lane + 1",
              "sub_group_ballot_exclusive_scan(sub_group_ballot(same % 2)) == lane / 2",
              "sub_group_ballot_find_msb(sub_group_ballot(1)) == get_sub_group_size() - 1",
              "sub_group_ballot_find_lsb(get_sub_group_ge_mask()) == lane",
              "sub_group_inverse_ballot(sub_group_ballot(same % 3 == 0)) == (id % 3 == 0)",
              "sub_group_any(same == SIZE - 1) == (first == 0)",
              "same % 2 || sub_group_non_uniform_reduce_or(same) % 2 == 0"});
}

TEST_P(SubGroupsOfSize, ShuffleAndMoveBlocks) {
  expectTrue(
      2 * GetParam(),
      {"intel_sub_group_shuffle((long)same << 33, ~same % 4u) >> 33 == first + (~id & 3)",
       "intel_sub_group_shuffle_xor((float2)(0, same), SIZE - 1).y == (id ^ (SIZE - 1))",
       "intel_sub_group_shuffle_down(same, same + SIZE, 3) == id + 3",
       "intel_sub_group_shuffle_up((short)(same - SIZE), (short)same, same % 4) == (id & -4)",
       "sub_group_rotate(same, 1) == first + (lane + 1) % SIZE",
       "all(intel_sub_group_block_read2(ids) == (uint2)(lane, SIZE + lane))"});
}

INSTANTIATE_TEST_SUITE_P(, SubGroupsOfSize, testing::Values(4, 8, 16, 32, 64));

using IntelSubGroups = Fixture;

TEST_F(IntelSubGroups, OtherSizesFailToBuild) {
  const ProgramHandle program =
      createProgram("__attribute__((intel_reqd_sub_group_size(12))) kernel void k() {}");
  EXPECT_EQ(clBuildProgram(program, 0, nullptr, "", nullptr, nullptr), CL_BUILD_PROGRAM_FAILURE);
  EXPECT_THAT(buildLog(program), HasSubstr("'k' requires sub-groups of 12"));
}

TEST_F(IntelSubGroups, AreTheRowsOfANarrowRequiredGroup) {
  std::vector<int> rows(32);
  run(R"(__attribute__((reqd_work_group_size(8, 4, 1))) kernel void k(global int* out) {
           out[get_local_linear_id()] = intel_sub_group_shuffle((int)get_local_id(1), 0);
         })",
      {{8, 4}, {8, 4}}, rows);
  for (int i = 0; i < 32; ++i) EXPECT_EQ(rows[i], i / 8);
}

TEST_F(IntelSubGroups, WriteBlocksRowByRow) {
  std::vector<cl_ushort> values(64);
  run(R"(kernel void k(global ushort* out) {
           local ushort rows[64];
           ushort4 own = (ushort4)(0, 16, 32, 48) + (ushort)get_sub_group_local_id();
           intel_sub_group_block_write_us4(rows, own);
           intel_sub_group_block_write_us4(out, intel_sub_group_block_read_us4(rows));
         })",
      {16, 16}, values);
  for (size_t i = 0; i < values.size(); ++i) EXPECT_EQ(values[i], i);
}

// The block is 16 pixels by 4, and hangs over every edge of the image.
TEST_F(IntelSubGroups, BlocksOfImagesStopAtTheEdges) {
  constexpr int width = 10;
  std::vector<cl_uint> pixels(2 * width);
  std::iota(pixels.begin(), pixels.end(), 0x1020300);
  const std::vector<cl_uint> before = pixels;
  const cl_image_format format = {CL_RGBA, CL_UNORM_INT8};
  const MemHandle image =
      create(clCreateImage2D, context, CL_MEM_USE_HOST_PTR, &format, width, 2, 0, pixels.data());
  std::vector<cl_uint> block(64);
  run(R"(kernel void k(read_write image2d_t image, global uint* out) {
           uint4 rows = intel_sub_group_block_read4(image, (int2)(-8, -1));
           intel_sub_group_block_write4(out, rows);
           intel_sub_group_block_write4(image, (int2)(-8, -1), rows + 100);
         })",
      {16, 16}, image.get(), block);
  for (int i = 0; i < 64; ++i)
    EXPECT_EQ(block[i], before[i / 32 * width + std::clamp(i % 16 - 2, 0, width - 1)]) << i;
  for (size_t i = 0; i < pixels.size(); ++i) EXPECT_EQ(pixels[i], before[i] + 100) << i;
}

TEST_F(IntelSubGroups, LeaveTheirNamesToProgramsThatDefineThem) {
  std::vector<int> value = {2};
  run(R"(int intel_sub_group_shuffle(int x, uint y) { return x + y; }
         kernel void k(global int* a) { *a = intel_sub_group_shuffle(*a, 5); })",
      {1}, value);
  EXPECT_EQ(value[0], 7);
}

}  // namespace
}  // namespace weft::test
