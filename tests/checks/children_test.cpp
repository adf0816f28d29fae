// Checks in enqueued blocks, and of the packets that kernels pass to pipes.
#include "checks/checked.h"
#include "support/device_queue.h"

namespace weft::test {
namespace {

using testing::HasSubstr;
using Children = Checked;

TEST_F(Children, AreCheckedAgainstTheBuffersOfTheirAncestor) {
  const QueueHandle deviceQueue = deviceQueueOf(*this);
  const KernelHandle kernel = buildKernel(R"(kernel void parent(global int* out, int count) {
    enqueue_kernel(get_default_queue(), 0, ndrange_1D(count, count), ^(local void* shared) {
      ((local int*)shared)[get_local_id(0)] = 1;
      out[get_global_id(0)] = 1;
    }, 36u);
  })");
  EXPECT_EQ(reportsOf(kernel.get(), {1}, std::vector<int>(8), 8), "");
  EXPECT_THAT(reportsOf(kernel.get(), {1}, std::vector<int>(8), 9),
              HasSubstr("at offset 32 in 'out', which has 32 bytes"));
  EXPECT_THAT(reportsOf(kernel.get(), {1}, std::vector<int>(16), 10),
              HasSubstr("in 'local argument 1', which has 36 bytes"));
}

TEST_F(Children, HaveTheirPacketsChecked) {
  const MemHandle pipe = create(clCreatePipe, context, 0, 4, 64, nullptr);
  const KernelHandle kernel = buildKernel(
      "kernel void put(write_only pipe int p, global int* in) { write_pipe(p, in + "
      "get_global_id(0)); }");
  EXPECT_EQ(reportsOf(kernel.get(), {8}, pipe, std::vector<int>(8)), "");
  EXPECT_THAT(reportsOf(kernel.get(), {9}, pipe, std::vector<int>(8)),
              HasSubstr("out-of-bounds read of 4 bytes"));
}

}  // namespace
}  // namespace weft::test
