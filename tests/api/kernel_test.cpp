// Kernel objects, their arguments, and launching them.

#include <CL/cl_ext.h>

#include "support/fixture.h"

namespace weft::test {
namespace {

using testing::Each;
using testing::ElementsAre;

constexpr const char* addSource =
    "kernel void add(global int* a, int n) { a[get_global_id(0)] += n; }";

class Kernels : public Fixture {
 protected:
  cl_int enqueue(cl_kernel kernel, const Range& range, cl_event after = nullptr) const {
    return clEnqueueNDRangeKernel(queue, kernel, range.global.size(), range.offset.orNull(),
                                  range.global.orNull(), range.local.orNull(), after ? 1 : 0,
                                  after ? &after : nullptr, nullptr);
  }
  static void setBuffer(cl_kernel kernel, cl_uint index, const MemHandle& buffer) {
    check(clSetKernelArg(kernel, index, sizeof(cl_mem), buffer.address()));
  }
  static void setInt(cl_kernel kernel, cl_uint index, int value) {
    check(clSetKernelArg(kernel, index, sizeof value, &value));
  }
};

TEST_F(Kernels, AreCreatedByNameOrAllAtOnce) {
  const ProgramHandle program = createProgram("kernel void a() {} kernel void b(int n) {}");
  EXPECT_REFUSED(errorOf(clCreateKernel, program, "a"), CL_INVALID_PROGRAM_EXECUTABLE, "program");
  ASSERT_OK(clBuildProgram(program, 0, nullptr, "", nullptr, nullptr));
  EXPECT_REFUSED(errorOf(clCreateKernel, program, "c"), CL_INVALID_KERNEL_NAME, "\"c\"");
  EXPECT_REFUSED(errorOf(clCreateKernel, program, nullptr), CL_INVALID_VALUE, "kernel_name");
  std::array<cl_kernel, 2> both{};
  EXPECT_REFUSED(clCreateKernelsInProgram(program, 1, both.data(), nullptr), CL_INVALID_VALUE,
                 "num_kernels");
  ASSERT_OK(clCreateKernelsInProgram(program, 2, both.data(), nullptr));
  const KernelHandle a = both[0];
  const KernelHandle b = both[1];
  EXPECT_EQ(info<std::string>(clGetKernelInfo, b, CL_KERNEL_FUNCTION_NAME), "b");
  EXPECT_EQ(info<cl_uint>(clGetKernelInfo, b, CL_KERNEL_NUM_ARGS), 1u);
  EXPECT_EQ(info<cl_uint>(clGetKernelInfo, a, CL_KERNEL_REFERENCE_COUNT), 1u);
  EXPECT_EQ(info<cl_program>(clGetKernelInfo, a, CL_KERNEL_PROGRAM), program.get());
}

TEST_F(Kernels, RefuseWrongArguments) {
  const KernelHandle kernel =
      buildKernel("kernel void k(global int* a, int n, local int* tile, sampler_t s) {}");
  const MemHandle buffer = createBuffer(4);
  const long value = 0;
  EXPECT_REFUSED(clSetKernelArg(kernel, 4, 4, &value), CL_INVALID_ARG_INDEX, "arg_index is 4");
  EXPECT_REFUSED(clSetKernelArg(kernel, 0, 4, &value), CL_INVALID_ARG_SIZE, "takes 8");
  EXPECT_REFUSED(clSetKernelArg(kernel, 0, 8, queue.address()), CL_INVALID_MEM_OBJECT, "arg_value");
  EXPECT_REFUSED(clSetKernelArg(kernel, 1, 8, &value), CL_INVALID_ARG_SIZE, "int n takes 4");
  EXPECT_REFUSED(clSetKernelArg(kernel, 1, 4, nullptr), CL_INVALID_ARG_VALUE, "NULL");
  EXPECT_REFUSED(clSetKernelArg(kernel, 2, 4, &value), CL_INVALID_ARG_VALUE, "tile");
  EXPECT_REFUSED(clSetKernelArg(kernel, 3, 8, buffer.address()), CL_INVALID_SAMPLER, "arg_value");
  EXPECT_REFUSED(clSetKernelArgSVMPointer(kernel, 1, &value), CL_INVALID_ARG_VALUE, "pointer");
  EXPECT_REFUSED(clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS, 3, &value),
                 CL_INVALID_VALUE, "param_value_size");
  EXPECT_OK(clSetKernelArg(kernel, 0, 8, nullptr));
  EXPECT_REFUSED(enqueue(kernel, {1}), CL_INVALID_KERNEL_ARGS, "argument 1 (n)");
}

TEST_F(Kernels, RefuseWrongRanges) {
  const KernelHandle any = buildKernel("kernel void k() {}", "");
  EXPECT_REFUSED(enqueue(any, {{1, 1, 1, 1}}), CL_INVALID_WORK_DIMENSION, "work_dim");
  EXPECT_REFUSED(enqueue(any, {10, 4}), CL_INVALID_WORK_GROUP_SIZE, "does not divide");
  EXPECT_REFUSED(enqueue(any, {10, 0}), CL_INVALID_WORK_GROUP_SIZE, "is 0");
  EXPECT_REFUSED(enqueue(any, {8192, 8192}), CL_INVALID_WORK_ITEM_SIZE, "8192");
  EXPECT_REFUSED(enqueue(any, {{128, 64}, {128, 64}}), CL_INVALID_WORK_GROUP_SIZE, "8192");
  EXPECT_REFUSED(enqueue(any, {2, {}, SIZE_MAX}), CL_INVALID_GLOBAL_OFFSET, "offset");
  EXPECT_REFUSED(enqueue(any, {{SIZE_MAX, 2}}), CL_INVALID_GLOBAL_WORK_SIZE, "product");
  EXPECT_OK(enqueue(any, {{5, 0}, {3, 3}}));

  const KernelHandle fixed =
      buildKernel("__attribute__((reqd_work_group_size(4, 1, 1))) kernel void k() {}", "");
  EXPECT_REFUSED(enqueue(fixed, {8, 2}), CL_INVALID_WORK_GROUP_SIZE, "requires (4, 1, 1)");
  EXPECT_REFUSED(clEnqueueTask(queue, fixed, 0, nullptr, nullptr), CL_INVALID_WORK_GROUP_SIZE,
                 "requires");
  EXPECT_OK(enqueue(fixed, {8}));
}

TEST_F(Kernels, LaunchWithTheArgumentsOfTheirEnqueue) {
  KernelHandle kernel = buildKernel(addSource);
  MemHandle dropped = createBuffer(8);
  const MemHandle kept = bufferOf(std::vector{0, 0});
  const EventHandle gate = create(clCreateUserEvent, context);
  setBuffer(kernel, 0, kept);
  setInt(kernel, 1, 1);
  ASSERT_OK(enqueue(kernel, {2}, gate));
  const KernelHandle clone = create(clCloneKernel, kernel);
  setInt(kernel, 1, 20);
  ASSERT_OK(enqueue(kernel, {1}));
  ASSERT_OK(enqueue(clone, {1, {}, 1}));
  setBuffer(kernel, 0, dropped);
  ASSERT_OK(enqueue(kernel, {2}));
  dropped.reset();
  kernel.reset();
  ASSERT_OK(clSetUserEventStatus(gate, CL_COMPLETE));
  EXPECT_THAT(read<int>(kept), ElementsAre(21, 2));
}

TEST_F(Kernels, TakeALocalArgumentOfNoBytes) {
  std::vector<int> out(1);
  run("kernel void k(global int* out, local int* none, local int* one) { *out = *one = 7; }", {1},
      out, LocalBytes{0}, LocalBytes{4});
  EXPECT_THAT(out, ElementsAre(7));
}

TEST_F(Kernels, KeepLocalArgumentsApartAndWithinTheLimit) {
  const KernelHandle kernel = buildKernel(R"(
    kernel void k(global long* out, local char* a, local long16* b) {
      a[get_local_id(0)] = 1;
      b[get_local_id(0)] = 10;
      barrier(CLK_LOCAL_MEM_FENCE);
      out[get_global_id(0)] = a[2 - get_local_id(0)] + b[0].s0 + (size_t)b % 128;
    })");
  std::vector<cl_long> out(6);
  run(kernel, {6, 3}, out, LocalBytes{3}, LocalBytes{384});
  EXPECT_THAT(out, Each(11));
  EXPECT_EQ(info<cl_ulong>(clGetKernelWorkGroupInfo, kernel, device, CL_KERNEL_LOCAL_MEM_SIZE),
            387u);
  ASSERT_OK(clSetKernelArg(kernel, 0, sizeof(cl_mem), nullptr));
  ASSERT_OK(clSetKernelArg(kernel, 1, SIZE_MAX, nullptr));
  EXPECT_REFUSED(enqueue(kernel, {3, 3}), CL_OUT_OF_RESOURCES, "local memory");
}

TEST_F(Kernels, RunAllEightPartsOfANonUniformRange) {
  std::vector<int> out(21 * 5 * 3);
  std::vector<int> expected;
  run(R"(kernel void k(global int* out) {
        int code = 0;
        for (int d = 0; d < 3; d++) code = code * 100 + get_local_size(d) * 4 + get_group_id(d);
        out[get_global_linear_id()] += code;
      })",
      {{21, 5, 3}, {18, 2, 2}, {7, 8, 9}}, out);
  const auto code = [](int id, int local, int global) {
    return std::min(local, global - id / local * local) * 4 + id / local;
  };
  expected.reserve(21 * 5 * 3);
  for (int i = 0; i < 21 * 5 * 3; ++i)
    expected.push_back(code(i % 21, 18, 21) * 10000 + code(i / 21 % 5, 2, 5) * 100 +
                       code(i / 105, 2, 3));
  EXPECT_EQ(out, expected);
}

TEST_F(Kernels, GetTheSuggestedLocalSizeWhenGivenNone) {
  const KernelHandle kernel = buildKernel(
      "kernel void k(global uint* out) { if (get_global_id(0) == 0) *out = get_local_size(0); }",
      "");
  for (const size_t global : {1, 1021, 4800, 65537, 1 << 16}) {
    const MemHandle out = createBuffer(4);
    setBuffer(kernel, 0, out);
    size_t suggested = 0;
    ASSERT_OK(clGetKernelSuggestedLocalWorkSizeKHR(queue, kernel, 1, nullptr, &global, &suggested));
    ASSERT_OK(enqueue(kernel, {global}));
    EXPECT_EQ(read<cl_uint>(out)[0], suggested);
    EXPECT_EQ(global % suggested, 0u);
    EXPECT_EQ(suggested % 32 == 0, global % 32 == 0);
  }
}

TEST_F(Kernels, DescribeTheirArgumentsAndSubGroups) {
  const KernelHandle kernel = buildKernel(addSource, "-cl-kernel-arg-info");
  EXPECT_EQ(info<std::string>(clGetKernelArgInfo, kernel, 0, CL_KERNEL_ARG_TYPE_NAME), "int*");
  EXPECT_EQ(info<std::string>(clGetKernelArgInfo, kernel, 1, CL_KERNEL_ARG_NAME), "n");
  const std::array<size_t, 2> local = {7, 5};
  EXPECT_EQ(info<size_t>(clGetKernelSubGroupInfo, kernel, device,
                         CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE, sizeof local, local.data()),
            3u);
  for (const size_t count : {2, 1000})
    EXPECT_EQ(info<size_t>(clGetKernelSubGroupInfo, kernel, device,
                           CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT, sizeof count, &count),
              count == 2 ? 32u : 0u);
}

TEST_F(Kernels, GiveTheirRequiredSizeForItsNumberOfSubGroups) {
  const KernelHandle kernel =
      buildKernel("__attribute__((reqd_work_group_size(16, 2, 1))) kernel void k() {}");
  const auto sizeFor = [&](size_t count, size_t dimensions) {
    std::vector<size_t> size(dimensions, 99);
    check(clGetKernelSubGroupInfo(kernel, device, CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT,
                                  sizeof count, &count, dimensions * sizeof(size_t), size.data(),
                                  nullptr));
    return size;
  };
  EXPECT_THAT(sizeFor(2, 3), testing::ElementsAre(16, 2, 1));
  EXPECT_THAT(sizeFor(2, 2), testing::ElementsAre(16, 2));
  EXPECT_THAT(sizeFor(2, 1), testing::ElementsAre(0));
  EXPECT_THAT(sizeFor(1, 3), testing::Each(0));
  EXPECT_THAT(sizeFor(3, 3), testing::Each(0));
}

TEST_F(Kernels, UseHostMemoryThatIsAlignedOnlyToItsElements) {
  const KernelHandle kernel = buildKernel(
      "kernel void k(global float* a, global float4* b) {"
      "  size_t i = get_global_id(0); a[i] += 1; b[i] += 2; }");
  alignas(64) std::array<float, 1 + 100 + 400> host{};
  const auto over = [&](size_t first, size_t count) -> MemHandle {
    return create(clCreateBuffer, context, CL_MEM_USE_HOST_PTR, count * 4, &host[first]);
  };
  run(kernel, {100}, over(1, 100), over(101, 400));
  EXPECT_EQ(host[0], 0);
  EXPECT_THAT(std::span(host).subspan(1, 100), Each(1));
  EXPECT_THAT(std::span(host).subspan(101), Each(2));
}

TEST_F(Kernels, GiveEachItemItsOwnCopyOfAValue) {
  struct Mixed {
    cl_char small;
    cl_int3 triple;
    cl_short list[3];
  };
  std::vector<int> out(40);
  std::vector<int> expected;
  run(R"(typedef struct { char small; int3 triple; short list[3]; } Mixed;
         kernel void k(global int* out, char before, Mixed m, long3 wide) {
           int i = get_global_id(0);
           m.list[i % 3] += i;
           m.triple.z += before;
           out[i] = m.small + m.triple.z + m.list[0] + m.list[1] + m.list[2] + wide.z;
         })",
      {40}, out, cl_char{1}, Mixed{10, {{0, 0, 100}}, {1000, 2000, 3000}}, cl_long3{{0, 0, 10000}});
  expected.reserve(40);
  for (int i = 0; i < 40; ++i) expected.push_back(16111 + i);
  EXPECT_EQ(out, expected);
}

TEST_F(Kernels, MayWaitForTheHostHoweverShortTheyWereBefore) {
  const KernelHandle kernel = buildKernel(R"(
    void await(global atomic_int* flag) { while (atomic_load(flag) == 0) {} }
    kernel void k(global atomic_int* flag) { await(flag); })");
  std::atomic<int> flag = 1;
  ASSERT_OK(clSetKernelArgSVMPointer(kernel, 0, &flag));
  for (int i = 0; i < 10; ++i) ASSERT_OK(enqueue(kernel, {1}));
  ASSERT_OK(clFinish(queue));
  flag = 0;
  ASSERT_OK(enqueue(kernel, {1}));
  flag = 1;
  EXPECT_OK(clFinish(queue));
}

TEST_F(Kernels, CanBeNativeFunctions) {
  struct Arguments {
    int value;
    int* target;
  } arguments = {7, nullptr};
  const auto store = [](void* given) {
    const Arguments& copy = *static_cast<Arguments*>(given);
    *copy.target = copy.value;
  };
  const MemHandle buffer = createBuffer(4);
  const auto enqueueNative = [&](const void* location) {
    return clEnqueueNativeKernel(queue, store, &arguments, sizeof arguments, 1, buffer.address(),
                                 &location, 0, nullptr, nullptr);
  };
  EXPECT_REFUSED(enqueueNative(&arguments + 1), CL_INVALID_VALUE, "args_mem_loc[0]");
  ASSERT_OK(enqueueNative(&arguments.target));
  arguments.value = 0;
  EXPECT_THAT(read<int>(buffer), ElementsAre(7));
}

}  // namespace
}  // namespace weft::test
