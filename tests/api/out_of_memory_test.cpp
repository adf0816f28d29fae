// Each allocation of a call is made to fail in turn: the call gives an error code and leaks
// nothing.
#include "failing_allocator.h"
#include "support/fixture.h"

namespace weft::test {
namespace {

using OutOfMemory = Fixture;

// `call` releases whatever it creates.
void failEachAllocation(const std::function<cl_int()>& call) {
  ASSERT_EQ(call(), CL_SUCCESS) << "what is set up once for the process is not a leak";
  for (int successes = 0;; ++successes) {
    std::optional<FailingAllocator> allocator(successes);
    const cl_int status = call();
    const bool hasFailed = allocator->hasFailed;
    const int liveBlocks = allocator->liveBlocks;
    allocator.reset();
    EXPECT_EQ(liveBlocks, 0) << "after " << successes << " allocations";
    EXPECT_EQ(status, hasFailed ? CL_OUT_OF_HOST_MEMORY : CL_SUCCESS);
    if (hasFailed) continue;
    EXPECT_GT(successes, 0);
    return;
  }
}

TEST_F(OutOfMemory, WhileCreatingAContext) {
  const cl_context_properties properties[] = {CL_CONTEXT_INTEROP_USER_SYNC, CL_TRUE, 0};
  static int reports = 0;
  const auto notify = [](const char* text, const void*, size_t, void*) {
    reports += std::strstr(text, "CL_OUT_OF_HOST_MEMORY") != nullptr;
  };
  int failures = 0;
  for (const bool byType : {false, true})
    failEachAllocation([&] {
      cl_int status = CL_SUCCESS;
      const ContextHandle made =
          byType ? clCreateContextFromType(properties, CL_DEVICE_TYPE_CPU, notify, nullptr, &status)
                 : clCreateContext(properties, 1, &device, notify, nullptr, &status);
      failures += made.get() == nullptr;
      return status;
    });
  EXPECT_EQ(std::exchange(reports, 0), failures);
}

TEST_F(OutOfMemory, WhileUsingAQueueAndABuffer) {
  const ContextHandle quiet = create(clCreateContext, nullptr, 1, &device, nullptr, nullptr);
  const cl_queue_properties properties[] = {CL_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE, 0};
  failEachAllocation([&] {
    cl_int status = CL_SUCCESS;
    const QueueHandle own = clCreateCommandQueueWithProperties(quiet, device, properties, &status);
    if (status != CL_SUCCESS) return status;
    const MemHandle buffer = clCreateBuffer(quiet, 0, 64, nullptr, &status);
    if (status != CL_SUCCESS) return status;
    const EventHandle gate = clCreateUserEvent(quiet, &status);
    if (status != CL_SUCCESS) return status;
    clSetUserEventStatus(gate, CL_COMPLETE);
    EventHandle mapped;
    clEnqueueMapBuffer(own, buffer, CL_TRUE, CL_MAP_WRITE, 0, 64, 1, gate.address(), mapped.out(),
                       &status);
    EXPECT_EQ(info<cl_uint>(clGetMemObjectInfo, buffer.get(), CL_MEM_MAP_COUNT),
              status == CL_SUCCESS);
    return status;
  });
}

TEST_F(OutOfMemory, LosesNoCommandThatWasAccepted) {
  const MemHandle buffer = createBuffer(sizeof(int));
  for (int successes = 0; successes < 8; ++successes) {
    const int before = -1;
    ASSERT_OK(clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, 4, &before, 0, nullptr, nullptr));
    const QueueHandle fresh = create(clCreateCommandQueue, context.get(), device, 0);
    std::optional<FailingAllocator> allocator(successes);
    const cl_int status =
        clEnqueueFillBuffer(fresh, buffer, &successes, 4, 0, 4, 0, nullptr, nullptr);
    allocator.reset();
    ASSERT_OK(clFinish(fresh));
    EXPECT_EQ(read<int>(buffer)[0], status == CL_SUCCESS ? successes : before);
  }
}

}  // namespace
}  // namespace weft::test
