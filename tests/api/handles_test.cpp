// Wherever an entry point takes a handle, it refuses NULL and an object of another type.
#include "every_call.h"

namespace weft::test {
namespace {

using Handles = EveryCall;

// Here NULL stands for the only platform, for the only device of a kernel, or for any device.
bool allowsNull(const Call& call, const Call::Slot& slot) {
  if (slot.invalidCode == CL_INVALID_PLATFORM) return call.name.starts_with("clGet");
  return slot.invalidCode == CL_INVALID_DEVICE &&
         (call.name.starts_with("clGetKernel") || call.name == "clSharedMemAllocINTEL");
}

TEST_F(Handles, ThatAreNullOrOfAnotherTypeGetTheCodeOfTheTypeExpected) {
  const std::pair<void*, cl_int> objects[] = {{platform, CL_INVALID_PLATFORM},
                                              {device, CL_INVALID_DEVICE},
                                              {context, CL_INVALID_CONTEXT},
                                              {queue, CL_INVALID_COMMAND_QUEUE},
                                              {buffer, CL_INVALID_MEM_OBJECT},
                                              {sampler, CL_INVALID_SAMPLER},
                                              {program, CL_INVALID_PROGRAM},
                                              {kernel, CL_INVALID_KERNEL},
                                              {event, CL_INVALID_EVENT},
                                              {semaphore, CL_INVALID_SEMAPHORE_KHR},
                                              {recording, CL_INVALID_COMMAND_BUFFER_KHR}};
  for (const Call& call : calls) {
    SCOPED_TRACE(call.name);
    EXPECT_FALSE(call.slots.empty());
    for (const Call::Slot& slot : call.slots) {
      void* const good = std::exchange(*slot.handle, nullptr);
      EXPECT_EQ(call.make(), allowsNull(call, slot) ? CL_SUCCESS : slot.invalidCode);
      for (const auto& [object, ownCode] : objects) {
        if (object == good || ownCode == slot.invalidCode) continue;
        *slot.handle = object;
        EXPECT_EQ(call.make(), slot.invalidCode) << "given the type of error " << ownCode;
      }
      *slot.handle = good;
    }
    EXPECT_EQ(call.make(), call.usualStatus) << lastMessage();
    ASSERT_OK(clFinish(queue));
  }
}

TEST_F(Handles, AreCheckedWhereNoTypeNamesThem) {
  EXPECT_EQ(clSetKernelArg(kernel, 0, sizeof(cl_mem), sampler.address()), CL_INVALID_MEM_OBJECT);
  EXPECT_EQ(clSetKernelArg(kernel, 1, sizeof(cl_mem), buffer.address()), CL_INVALID_SAMPLER);
  EXPECT_EQ(clSetKernelArg(kernel, 1, sizeof(cl_mem), SamplerHandle().address()),
            CL_INVALID_SAMPLER);
  auto* const notABuffer = reinterpret_cast<cl_mem>(queue.get());
  const cl_image_desc row = {
      .image_type = CL_MEM_OBJECT_IMAGE1D_BUFFER, .image_width = 4, .buffer = notABuffer};
  EXPECT_EQ(errorOf(clCreateImage, context, 0, &format, &row, nullptr),
            CL_INVALID_IMAGE_DESCRIPTOR);
  void* argument = nullptr;
  const void* place = &argument;
  EXPECT_EQ(clEnqueueNativeKernel(
                queue, [](void*) {}, &argument, sizeof argument, 1, &notABuffer, &place, 0, nullptr,
                nullptr),
            CL_INVALID_MEM_OBJECT);
}

TEST_F(Handles, AreCheckedByCallsThatHaveNoErrorCode) {
  for (void* bad : {static_cast<void*>(nullptr), static_cast<void*>(queue)}) {
    EXPECT_EQ(clSVMAlloc(static_cast<cl_context>(bad), 0, 8, 0), nullptr);
    int notAllocated = 0;
    clSVMFree(static_cast<cl_context>(bad), &notAllocated);
    EXPECT_EQ(clGetExtensionFunctionAddressForPlatform(static_cast<cl_platform_id>(bad),
                                                       "clIcdGetPlatformIDsKHR"),
              nullptr);
  }
}

}  // namespace
}  // namespace weft::test
