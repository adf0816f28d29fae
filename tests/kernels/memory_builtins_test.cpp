// The built-ins that move data: vload and vstore, shuffles, async copies and address space queries.
#include "support/fixture.h"

namespace weft::test {
namespace {

using MemoryBuiltins = Fixture;
using testing::ElementsAre;

std::vector<int> countFromZero(size_t count) {
  std::vector<int> values(count);
  std::iota(values.begin(), values.end(), 0);
  return values;
}

TEST_F(MemoryBuiltins, LoadAndStoreUnalignedInEveryAddressSpace) {
  const char* source = R"(kernel void move(constant int* in, global int* out, int back) {
        local int shared[17];
        int own[10];
        vstore16(vload16(1, in + 1), 0, shared + 1);
        vstore8(vload8(1, shared + 1), 0, own + 1);
        vstore3(vload3(back, own + 5), back, out + 4);
      })";
  for (const char* options : {"-cl-std=CL1.2", "-cl-std=CL3.0"}) {
    std::vector<int> out(5, -1);
    run(buildKernel(source, options).get(), {1}, countFromZero(33), out, -1);
    EXPECT_THAT(out, ElementsAre(-1, 26, 27, 28, -1)) << options;
  }
}

TEST_F(MemoryBuiltins, ShufflesIgnoreTheHighBitsOfTheMask) {
  constexpr size_t items = 21;
  const std::vector<int> in = countFromZero(16 * items);
  std::vector<unsigned> mask(4 * items);
  for (size_t i = 0; i < mask.size(); ++i) mask[i] = i * 2654435761U >> 7;
  std::vector<int> one(mask.size());
  std::vector<int> two(mask.size());
  run(R"(kernel void pick(global int16* in, global uint4* mask, global int4* one, global int4* two) {
        size_t i = get_global_id(0);
        one[i] = shuffle(in[i].lo, mask[i]);
        two[i] = shuffle2(in[i].lo, in[i].hi, mask[i]);
      })",
      {items}, in, mask, one, two);
  for (size_t i = 0; i < mask.size(); ++i) {
    EXPECT_EQ(one[i], i / 4 * 16 + mask[i] % 8);
    EXPECT_EQ(two[i], i / 4 * 16 + mask[i] % 16);
  }
}

TEST_F(MemoryBuiltins, AsyncCopiesGatherAndScatter) {
  constexpr int group = 37;
  std::vector<int> out(2 * group * 3, -1);
  run(R"(kernel void copy(global int* in, global int* out) {
        local int plain[37], strided[37];
        size_t first = get_group_id(0) * 37, id = get_local_id(0);
        prefetch(in + first, 37);
        event_t event = async_work_group_copy(plain, in + first, 37, 0);
        event = async_work_group_strided_copy(strided, in + first, 37, 2, event);
        wait_group_events(1, &event);
        plain[id] += 1000 * strided[36 - id];
        barrier(CLK_LOCAL_MEM_FENCE);
        event = async_work_group_strided_copy(out + 3 * first, plain, 37, 3, 0);
        wait_group_events(1, &event);
      })",
      {2 * group, group}, countFromZero(3 * group), out);
  for (int i = 0; i < 2 * group; ++i) {
    const int gathered = i / group * group + 2 * (group - 1 - i % group);
    EXPECT_THAT(std::span(out).subspan(3 * i, 3), ElementsAre(i + 1000 * gathered, -1, -1));
  }
}

TEST_F(MemoryBuiltins, ExtendedAsyncCopiesMoveBoxes) {
  std::vector<int> out(12, -1);
  run(R"(kernel void copy(global int* in, global int* out) {
        local int box[9];
        event_t event = async_work_group_copy_3D3D(box, 1, in, 3, 4, 2, 2, 2, 10, 100, 2, 4, 0);
        async_work_group_copy_fence(CLK_LOCAL_MEM_FENCE);
        event = async_work_group_copy_2D2D(out, 2, box, 1, 4, 4, 2, 4, 5, event);
        wait_group_events(1, &event);
      })",
      {20, 20}, countFromZero(200), out);
  EXPECT_THAT(out, ElementsAre(-1, -1, 3, 4, 13, 14, -1, 103, 104, 113, 114, -1));
}

TEST_F(MemoryBuiltins, GenericPointersKnowTheirAddressSpace) {
  std::vector<int> out(18);
  run(R"(kernel void where(global int* out) {
        local int shared;
        int own, i = get_global_id(0);
        int* p = i % 3 == 0 ? (int*)out : i % 3 == 1 ? (int*)&shared : &own;
        out[i] = (to_global(p) != NULL) + 2 * (to_local(p) != NULL) + 4 * (to_private(p) != NULL) +
                 8 * (get_fence(p) == CLK_LOCAL_MEM_FENCE);
      })",
      {out.size()}, out);
  const int expected[] = {1, 2 + 8, 4};
  for (size_t i = 0; i < out.size(); ++i) EXPECT_EQ(out[i], expected[i % 3]) << i;
}

}  // namespace
}  // namespace weft::test
