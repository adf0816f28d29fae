// cl_intel_unified_shared_memory.
#include <CL/cl_ext.h>

#include <span>
#include <thread>

#include "support/extension_calls.h"
#include "support/fixture.h"

namespace weft::test {
namespace {

using testing::Each;
using testing::ElementsAre;

class UnifiedMemory : public Fixture {
 protected:
  // It lasts as long as the context.
  std::span<int> sharedInts(size_t count) {
    void* start = create(clSharedMemAllocINTEL, context, device, nullptr, count * sizeof(int), 0);
    return {static_cast<int*>(start), count};
  }

  template <class T>
  T ask(const void* pointer, cl_mem_info_intel name) {
    return info<T>(clGetMemAllocInfoINTEL, context, pointer, name);
  }

  void launch(cl_kernel kernel, size_t items) {
    check(clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &items, nullptr, 0, nullptr, nullptr));
    check(clFinish(queue));
  }
};

TEST_F(UnifiedMemory, DescribesItsAllocations) {
  const cl_mem_properties_intel placed[] = {CL_MEM_ALLOC_FLAGS_INTEL,
                                            CL_MEM_ALLOC_INITIAL_PLACEMENT_HOST_INTEL, 0};
  const std::tuple<void*, cl_uint, cl_device_id, cl_bitfield> cases[] = {
      {create(clHostMemAllocINTEL, context, nullptr, 100, 0), CL_MEM_TYPE_HOST_INTEL, nullptr, 0},
      {create(clDeviceMemAllocINTEL, context, device, nullptr, 100, 128), CL_MEM_TYPE_DEVICE_INTEL,
       device, 0},
      {create(clSharedMemAllocINTEL, context, nullptr, &placed[0], 100, 4),
       CL_MEM_TYPE_SHARED_INTEL, nullptr, placed[1]}};
  for (const auto& [start, type, owner, flags] : cases) {
    const char* last = static_cast<char*>(start) + 99;
    EXPECT_EQ(ask<cl_uint>(last, CL_MEM_ALLOC_TYPE_INTEL), type);
    EXPECT_EQ(ask<void*>(last, CL_MEM_ALLOC_BASE_PTR_INTEL), start);
    EXPECT_EQ(ask<size_t>(last, CL_MEM_ALLOC_SIZE_INTEL), 100);
    EXPECT_EQ(ask<cl_device_id>(last, CL_MEM_ALLOC_DEVICE_INTEL), owner);
    EXPECT_EQ(ask<cl_bitfield>(last, CL_MEM_ALLOC_FLAGS_INTEL), flags);
    EXPECT_EQ(ask<cl_uint>(last + 1, CL_MEM_ALLOC_TYPE_INTEL), CL_MEM_TYPE_UNKNOWN_INTEL);
    EXPECT_OK(clMemFreeINTEL(context, start));
    EXPECT_EQ(ask<size_t>(start, CL_MEM_ALLOC_SIZE_INTEL), 0);
  }
  EXPECT_EQ(ask<void*>(clSVMAlloc(context, 0, 4, 0), CL_MEM_ALLOC_BASE_PTR_INTEL), nullptr);
}

TEST_F(UnifiedMemory, AlignsToAPageIfAsked) {
  for (const size_t size : {4, 50'000, 1'000'000, 1'000'000}) {
    void* memory = create(clHostMemAllocINTEL, context, nullptr, size, 4096);
    EXPECT_EQ(reinterpret_cast<uintptr_t>(memory) % 4096, 0) << size;
    EXPECT_OK(clMemFreeINTEL(context, memory));
  }
}

TEST_F(UnifiedMemory, RefusesBadAllocationsAndFrees) {
  const auto withProperties = [&](bool isShared, std::vector<cl_mem_properties_intel> list) {
    list.push_back(0);
    return errorOf(isShared ? clSharedMemAllocINTEL : clDeviceMemAllocINTEL, context, device,
                   list.data(), 4, 0);
  };
  constexpr cl_mem_properties_intel flags = CL_MEM_ALLOC_FLAGS_INTEL;
  EXPECT_REFUSED(withProperties(true, {7, 0}), CL_INVALID_PROPERTY, "unknown name 0x7");
  EXPECT_REFUSED(withProperties(true, {flags, 1, flags, 1}), CL_INVALID_PROPERTY, "twice");
  EXPECT_REFUSED(withProperties(true, {flags, 64}), CL_INVALID_PROPERTY, "0x40");
  EXPECT_REFUSED(withProperties(true, {flags, 6}), CL_INVALID_PROPERTY, "both");
  EXPECT_REFUSED(withProperties(false, {flags, 2}), CL_INVALID_PROPERTY, "for shared");
  EXPECT_EQ(errorOf(clHostMemAllocINTEL, nullptr, nullptr, 4, 0), CL_INVALID_CONTEXT);
  EXPECT_REFUSED(errorOf(clDeviceMemAllocINTEL, context, nullptr, nullptr, 4, 0), CL_INVALID_DEVICE,
                 "device is NULL");
  for (const cl_uint alignment : {3, 8192})
    EXPECT_REFUSED(errorOf(clHostMemAllocINTEL, context, nullptr, 4, alignment), CL_INVALID_VALUE,
                   "alignment");
  for (const size_t size : {size_t{0}, SIZE_MAX})
    EXPECT_REFUSED(errorOf(clHostMemAllocINTEL, context, nullptr, size, 0), CL_INVALID_BUFFER_SIZE,
                   "size is");

  int* start = sharedInts(2).data();
  EXPECT_REFUSED(clGetMemAllocInfoINTEL(context, start, 7, 0, nullptr, nullptr), CL_INVALID_VALUE,
                 "0x7");
  EXPECT_OK(clMemFreeINTEL(context, nullptr));
  EXPECT_REFUSED(clMemFreeINTEL(context, start + 1), CL_INVALID_VALUE, "not the start");
  EXPECT_OK(clMemBlockingFreeINTEL(context, start));
  EXPECT_REFUSED(clMemBlockingFreeINTEL(context, start), CL_INVALID_VALUE, "already freed");
}

TEST_F(UnifiedMemory, FillsCopiesAndTakesHints) {
  const std::span<int> values = sharedInts(4);
  int* start = values.data();
  const int seven = 7;
  const int own[] = {1, 2};
  EventHandle events[4];
  ASSERT_OK(clEnqueueMemFillINTEL(queue, start, &seven, 4, 16, 0, nullptr, events[0].out()));
  ASSERT_OK(clEnqueueMigrateMemINTEL(queue, start, 16, 0, 0, nullptr, events[1].out()));
  ASSERT_OK(clEnqueueMemAdviseINTEL(queue, start, 16, 0, 0, nullptr, events[2].out()));
  ASSERT_OK(clEnqueueMemcpyINTEL(queue, CL_TRUE, start + 1, own, 8, 0, nullptr, events[3].out()));
  EXPECT_THAT(std::vector(values.begin(), values.end()), ElementsAre(7, 1, 2, 7));
  std::vector<cl_command_type> types;
  for (const EventHandle& event : events)
    types.push_back(info<cl_command_type>(clGetEventInfo, event, CL_EVENT_COMMAND_TYPE));
  EXPECT_THAT(types, ElementsAre(CL_COMMAND_MEMFILL_INTEL, CL_COMMAND_MIGRATEMEM_INTEL,
                                 CL_COMMAND_MEMADVISE_INTEL, CL_COMMAND_MEMCPY_INTEL));

  EXPECT_REFUSED(clEnqueueMemFillINTEL(queue, start + 1, own, 8, 8, 0, nullptr, nullptr),
                 CL_INVALID_VALUE, "dst_ptr is not a multiple");
  EXPECT_REFUSED(clEnqueueMemFillINTEL(queue, start, own, 4, 20, 0, nullptr, nullptr),
                 CL_INVALID_VALUE, "do not fit");
  EXPECT_REFUSED(clEnqueueMemcpyINTEL(queue, CL_TRUE, start, nullptr, 4, 0, nullptr, nullptr),
                 CL_INVALID_VALUE, "src_ptr is NULL");
  EXPECT_REFUSED(clEnqueueMemcpyINTEL(queue, CL_TRUE, start, start + 1, 8, 0, nullptr, nullptr),
                 CL_MEM_COPY_OVERLAP, "4 bytes apart");
  EXPECT_REFUSED(clEnqueueMigrateMemINTEL(queue, start, 4, 8, 0, nullptr, nullptr),
                 CL_INVALID_VALUE, "flags");
  EXPECT_REFUSED(clEnqueueMemAdviseINTEL(queue, start, 4, 1, 0, nullptr, nullptr), CL_INVALID_VALUE,
                 "advice");
}

TEST_F(UnifiedMemory, ABlockingFreeWaitsForEveryQueue) {
  int* source = sharedInts(1).data();
  *source = 5;
  int copy = 0;
  const EventHandle gate = create(clCreateUserEvent, context);
  const QueueHandle other = create(clCreateCommandQueueWithProperties, context, device, nullptr);
  ASSERT_OK(clEnqueueMemcpyINTEL(other, CL_FALSE, &copy, source, 4, 1, gate.address(), nullptr));
  const std::jthread opener([&] { clSetUserEventStatus(gate, CL_COMPLETE); });
  ASSERT_OK(clMemBlockingFreeINTEL(context, source));
  EXPECT_EQ(copy, 5);
}

TEST_F(UnifiedMemory, ABlockingFreeWaitsForAMigration) {
  int* start = sharedInts(1).data();
  const EventHandle gate = create(clCreateUserEvent, context);
  EventHandle done;
  ASSERT_OK(clEnqueueMigrateMemINTEL(queue, start, 4, CL_MIGRATE_MEM_OBJECT_HOST, 1, gate.address(),
                                     done.out()));
  const std::jthread opener([&] { clSetUserEventStatus(gate, CL_COMPLETE); });
  ASSERT_OK(clMemBlockingFreeINTEL(context, start));
  EXPECT_EQ(info<cl_int>(clGetEventInfo, done, CL_EVENT_COMMAND_EXECUTION_STATUS), CL_COMPLETE);
}

// The gated kernel was not given the allocation, and finds it through a pointer in memory.
TEST_F(UnifiedMemory, ABlockingFreePassesOtherCommandsAndLeavesThemItsBytes) {
  const std::span<int> freed = sharedInts(1 << 20);
  const std::span<int> out = sharedInts(1);
  freed[0] = 5;
  const MemHandle pointer = bufferOf(std::vector{freed.data()});
  const KernelHandle kernel =
      buildKernel("kernel void k(global int* out, global ulong* p) { *out = *(global int*)*p; }");
  check(clSetKernelArgMemPointerINTEL(kernel, 0, out.data()));
  check(clSetKernelArg(kernel, 1, sizeof(cl_mem), pointer.address()));
  const EventHandle gate = create(clCreateUserEvent, context);
  ASSERT_OK(clEnqueueTask(queue, kernel, 1, gate.address(), nullptr));

  ASSERT_OK(clMemBlockingFreeINTEL(context, freed.data()));
  EXPECT_EQ(ask<cl_uint>(freed.data(), CL_MEM_ALLOC_TYPE_INTEL), CL_MEM_TYPE_UNKNOWN_INTEL);
  std::ranges::fill(sharedInts(freed.size()), 0);
  ASSERT_OK(clSetUserEventStatus(gate, CL_COMPLETE));
  ASSERT_OK(clFinish(queue));
  EXPECT_EQ(out[0], 5);
}

// Each free meets commands that an earlier one has seen, and others that came or ended since.
TEST_F(UnifiedMemory, EachOfManyBlockingFreesWaitsForItsOwnCommand) {
  const QueueHandle unordered =
      create(clCreateCommandQueue, context, device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  constexpr int count = 20;
  std::vector<int*> sources;
  std::vector<EventHandle> gates;
  std::vector<int> copies(count, -1);
  for (int freed = 0; freed < count; ++freed) {
    for (int i = sources.size(); i < std::min(freed + 4, count); ++i) {
      *sources.emplace_back(sharedInts(1).data()) = i;
      gates.emplace_back(create(clCreateUserEvent, context));
      ASSERT_OK(clEnqueueMemcpyINTEL(unordered, CL_FALSE, &copies[i], sources[i], 4, 1,
                                     gates[i].address(), nullptr));
    }
    const std::jthread opener([&] { clSetUserEventStatus(gates[freed], CL_COMPLETE); });
    ASSERT_OK(clMemBlockingFreeINTEL(context, sources[freed]));
    EXPECT_EQ(copies[freed], freed);
  }
}

TEST_F(UnifiedMemory, ABlockingFreeWaitsForAKernelThatWasGivenTheAllocation) {
  LOOK_UP(clCommandNDRangeKernelKHR);
  const cl_bool yes = CL_TRUE;
  const std::function<cl_int(cl_kernel, int*)> ways[] = {
      [](cl_kernel kernel, int* start) {
        return clSetKernelArgMemPointerINTEL(kernel, 0, start + 1);
      },
      [](cl_kernel kernel, int* start) { return clSetKernelArg(kernel, 1, sizeof start, &start); },
      [](cl_kernel kernel, int* start) {
        return clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_USM_PTRS_INTEL, sizeof start,
                                   &start);
      },
      [&](cl_kernel kernel, int*) {
        return clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_INDIRECT_SHARED_ACCESS_INTEL,
                                   sizeof yes, &yes);
      }};
  const ProgramHandle program = buildProgram("kernel void k(global int* p, ulong n) {}");
  for (const auto& give : ways) {
    for (const bool isRecorded : {false, true}) {
      int* start = sharedInts(4).data();
      const KernelHandle kernel = create(clCreateKernel, program, "k");
      const cl_ulong zero = 0;
      const size_t one = 1;
      check(clSetKernelArgMemPointerINTEL(kernel, 0, nullptr));
      check(clSetKernelArg(kernel, 1, sizeof zero, &zero));
      check(give(kernel, start));
      const EventHandle gate = create(clCreateUserEvent, context);
      EventHandle done;
      if (isRecorded) {
        const CommandBufferHandle commands =
            create(clCreateCommandBufferKHR, 1, queue.address(), nullptr);
        check(clCommandNDRangeKernelKHR(commands, nullptr, nullptr, kernel, 1, nullptr, &one,
                                        nullptr, 0, nullptr, nullptr, nullptr));
        check(clFinalizeCommandBufferKHR(commands));
        check(clEnqueueCommandBufferKHR(0, nullptr, commands, 1, gate.address(), done.out()));
      } else {
        check(clEnqueueTask(queue, kernel, 1, gate.address(), done.out()));
      }
      const std::jthread opener([&] { clSetUserEventStatus(gate, CL_COMPLETE); });
      ASSERT_OK(clMemBlockingFreeINTEL(context, start));
      EXPECT_EQ(info<cl_int>(clGetEventInfo, done, CL_EVENT_COMMAND_EXECUTION_STATUS), CL_COMPLETE);
    }
  }
}

// The second read of `in` has to see the write to `out` wherever the two meet.
TEST_F(UnifiedMemory, PointerArgumentsMayOverlap) {
  const KernelHandle kernel = buildKernel(R"(
    kernel void k(global int* out, global int* in, int shift) {
      int i = get_global_id(0);
      out[i] = in[i + shift] + 1;
      out[i] += in[i + shift];
    })");
  const auto result = [&](std::span<int> out, const int* in, int shift) {
    std::ranges::fill(out, 0);
    check(clSetKernelArgMemPointerINTEL(kernel, 0, out.data()));
    check(clSetKernelArgMemPointerINTEL(kernel, 1, in));
    check(clSetKernelArg(kernel, 2, sizeof shift, &shift));
    launch(kernel, out.size());
    return std::vector(out.begin(), out.end());
  };
  const std::span<int> first = sharedInts(64);
  const std::span<int> second = sharedInts(64);
  std::vector<int> own(64);
  std::ranges::fill(second, 0);
  EXPECT_THAT(result(first, second.data(), 0), Each(1));
  EXPECT_THAT(result(first, first.data() + 9, -9), Each(2));
  EXPECT_THAT(result(first, first.data() + 64, -64), Each(2));
  EXPECT_THAT(result(own, own.data(), 0), Each(2));
  EXPECT_REFUSED(clSetKernelArgMemPointerINTEL(kernel, 2, first.data()), CL_INVALID_ARG_VALUE,
                 "shift");
}

// Few of the pages are ever touched.
TEST_F(UnifiedMemory, KernelsFollowPointersIntoAllocationsOfAnySize) {
  constexpr size_t far = size_t{5} << 29;
  if (info<cl_ulong>(clGetDeviceInfo, device, CL_DEVICE_MAX_MEM_ALLOC_SIZE) < 2 * far) GTEST_SKIP();
  auto* large = static_cast<char*>(create(clHostMemAllocINTEL, context, nullptr, far + 1, 0));
  large[0] = 1;
  large[far] = 2;
  const KernelHandle kernel = buildKernel(R"(
    typedef struct { char padding; global char* bytes; } Holder;
    kernel void k(global int* out, Holder holder) {
      size_t i = get_global_id(0);
      out[i] = holder.bytes[(size_t)out[i] << 29];
    })");
  const std::pair<char, char*> holder(0, large);
  const cl_bool yes = CL_TRUE;
  const std::span<int> out = sharedInts(64);
  for (size_t i = 0; i < out.size(); ++i) out[i] = i % 2 * 5;
  ASSERT_OK(clSetKernelArgMemPointerINTEL(kernel, 0, out.data()));
  ASSERT_OK(clSetKernelArg(kernel, 1, sizeof holder, &holder));
  ASSERT_OK(clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_INDIRECT_HOST_ACCESS_INTEL, sizeof yes,
                                &yes));
  launch(kernel, out.size());
  for (size_t i = 0; i < out.size(); ++i) EXPECT_EQ(out[i], 1 + i % 2);
  EXPECT_REFUSED(clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_USM_PTRS_INTEL, 3, &large),
                 CL_INVALID_VALUE, "param_value_size is 3");
}

}  // namespace
}  // namespace weft::test
