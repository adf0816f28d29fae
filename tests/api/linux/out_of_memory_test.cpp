// Each allocation of a call is made to fail in turn: the call gives an error code and leaks
// nothing.
#include <set>

#include "api/every_call.h"
#include "failing_allocator.h"

namespace weft::test {
namespace {

class OutOfMemory : public EveryCall {
 protected:
  OutOfMemory() { stopKeepingMessages(); }

  void failEachAllocation(const std::function<cl_int()>& call) {
    refusals += refusalsOf(call, queue);
  }

  int refusals = 0;
};

TEST_F(OutOfMemory, InEveryCallThatDoesNotCompile) {
  const std::set<std::string> compiling = {"clBuildProgram", "clCompileProgram", "clLinkProgram"};
  for (const Call& call : calls) {
    SCOPED_TRACE(call.name);
    if (call.usualStatus == CL_SUCCESS && !compiling.contains(call.name))
      failEachAllocation(call.make);
  }
  EXPECT_GT(refusals, 50);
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

TEST_F(OutOfMemory, LeavesNoMappingBehind) {
  failEachAllocation([&] {
    const MemHandle fresh = clCreateBuffer(context, 0, 64, nullptr, nullptr);
    if (!fresh) return CL_OUT_OF_HOST_MEMORY;
    const cl_int status = errorOf(clEnqueueMapBuffer, queue, fresh, CL_TRUE, CL_MAP_WRITE, 0, 64, 0,
                                  nullptr, nullptr);
    EXPECT_EQ(info<cl_uint>(clGetMemObjectInfo, fresh, CL_MEM_MAP_COUNT), status == CL_SUCCESS);
    return status;
  });
}

// So many commands wait at once that the driver's spare blocks run out.
TEST_F(OutOfMemory, RunsExactlyTheCommandsThatWereAccepted) {
  const KernelHandle count = buildKernel("kernel void k(global int* total) { ++*total; }");
  const MemHandle total = bufferOf(std::vector{0});
  run(count, {1}, total);
  int accepted = 1;
  const EventHandle gate = create(clCreateUserEvent, context);
  for (int i = 0; i < 10'000; ++i) {
    const FailingAllocator allocator(i % 5);
    accepted += clEnqueueTask(queue, count, 1, gate.address(), nullptr) == CL_SUCCESS;
  }
  {
    const FailingAllocator allocator(0);
    check(clSetUserEventStatus(gate, CL_COMPLETE));
  }
  EXPECT_EQ(read<int>(total)[0], accepted);
  EXPECT_LT(accepted, 10'000);
}

}  // namespace
}  // namespace weft::test
