#include "checks/checked.h"
#include "support/system.h"

namespace weft::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr size_t count = 64;
constexpr size_t bytes = count * sizeof(int);

class Host : public Checked {
 protected:
  Host() { testing::internal::CaptureStderr(); }
  ~Host() override { EXPECT_THAT(testing::internal::GetCapturedStderr(), IsEmpty()); }

  // Since the last call. Whatever a test does not ask for counts as a false report.
  static std::string reports() {
    std::string text = testing::internal::GetCapturedStderr();
    testing::internal::CaptureStderr();
    return text;
  }

  QueueHandle newQueue(cl_command_queue_properties flags = 0) const {
    const cl_queue_properties properties[] = {CL_QUEUE_PROPERTIES, flags, 0};
    return create(clCreateCommandQueueWithProperties, context, device, properties);
  }

  void bind(cl_mem in, cl_mem out) const {
    ASSERT_OK(clSetKernelArg(kernel, 0, sizeof(cl_mem), &in));
    ASSERT_OK(clSetKernelArg(kernel, 1, sizeof(cl_mem), &out));
  }
  void bind(const void* in, cl_mem out) const {
    ASSERT_OK(clSetKernelArgSVMPointer(kernel, 0, in));
    ASSERT_OK(clSetKernelArg(kernel, 1, sizeof(cl_mem), &out));
  }
  EventHandle launch(cl_command_queue on, cl_event after = nullptr, size_t first = 0,
                     size_t items = count) const {
    EventHandle event;
    EXPECT_OK(clEnqueueNDRangeKernel(on, kernel, 1, &first, &items, nullptr, after ? 1 : 0,
                                     after ? &after : nullptr, event.out()));
    return event;
  }

  // Reports that are alike are sent only once, so each test has a kernel of its own.
  const KernelHandle kernel = buildKernel(
      std::string("kernel void ") + testing::UnitTest::GetInstance()->current_test_info()->name() +
      "(global int* in, global int* out) {"
      "  out[get_global_id(0)] = in[get_global_id(0)] + 1; }");
  std::vector<int> values = std::vector<int>(count, 1);
  MemHandle a = bufferOf(values);
  MemHandle b = bufferOf(values);
  MemHandle c = bufferOf(values);
};

TEST_F(Host, ReportsAFailedCallButNoProbe) {
  cl_ulong answer = 0;
  EXPECT_NE(clGetDeviceInfo(device, 0x4000, sizeof answer, &answer, nullptr), CL_SUCCESS);
  cl_uint found = 0;
  EXPECT_NE(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ACCELERATOR, 0, nullptr, &found), CL_SUCCESS);
  EXPECT_THAT(reports(), IsEmpty());

  clEnqueueTask(queue, kernel, 0, nullptr, nullptr);
  EXPECT_THAT(reports(), AllOf(HasSubstr("clEnqueueTask: error: the call failed with "
                                         "CL_INVALID_KERNEL_ARGS [failed-call]\n  argument 0 (in)"),
                               HasSubstr(isWindows ? "check_tests.exe+0x" : "check_tests+0x")));
  clGetDeviceInfo(device, CL_DEVICE_GLOBAL_MEM_SIZE, 4, &answer, nullptr);
  EXPECT_THAT(reports(), HasSubstr("clGetDeviceInfo: error"));
}

TEST_F(Host, KnowsAReleasedObjectFromANewOne) {
  cl_mem stale = clCreateBuffer(context, 0, bytes, nullptr, nullptr);
  bind(stale, b);
  ASSERT_OK(clReleaseMemObject(stale));
  const MemHandle next = createBuffer(bytes);
  EXPECT_EQ(clEnqueueTask(queue, kernel, 0, nullptr, nullptr), CL_INVALID_MEM_OBJECT);
  EXPECT_THAT(reports(), HasSubstr("[use-after-release]"));
  EXPECT_EQ(clReleaseMemObject(stale), CL_INVALID_MEM_OBJECT);
  EXPECT_THAT(reports(), HasSubstr("[use-after-release]"));
}

TEST_F(Host, ReportsAReleasedBufferThatACommandStillHolds) {
  const EventHandle gate = create(clCreateUserEvent, context);
  bind(a.get(), b);
  launch(queue, gate);
  a = {};
  launch(queue);
  ASSERT_OK(clSetUserEventStatus(gate, CL_COMPLETE));
  ASSERT_OK(clFinish(queue));
  EXPECT_THAT(reports(), HasSubstr("is a memory object that has been released"));
}

TEST_F(Host, ReportsSvmThatIsFreedTooSoon) {
  void* memory = clSVMAlloc(context, 0, bytes, 0);
  bind(memory, b);
  const EventHandle gate = create(clCreateUserEvent, context);
  launch(queue, gate);
  clSVMFree(context, memory);
  EXPECT_THAT(reports(), HasSubstr("clSVMFree: error: the memory is argument 0 (in)"));
  ASSERT_OK(clSetUserEventStatus(gate, CL_COMPLETE));
  launch(queue);
  ASSERT_OK(clFinish(queue));
  EXPECT_THAT(reports(),
              AllOf(HasSubstr("is shared memory that has been freed [use-after-release]"),
                    HasSubstr("<source>:1:")));
}

TEST_F(Host, ReportsAWriteToSvmThatIsNotMapped) {
  auto* memory = static_cast<int*>(clSVMAlloc(context, 0, bytes, 0));
  bind(memory, b);
  ASSERT_OK(clEnqueueSVMMap(queue, CL_TRUE, CL_MAP_WRITE, memory, bytes, 0, nullptr, nullptr));
  std::ranges::copy(values, memory);
  ASSERT_OK(clEnqueueSVMUnmap(queue, memory, 0, nullptr, nullptr));
  launch(queue);
  ASSERT_OK(clEnqueueSVMMemFill(queue, memory, &count, 4, bytes, 0, nullptr, nullptr));
  launch(queue);
  ASSERT_OK(clFinish(queue));
  EXPECT_THAT(reports(), IsEmpty());

  memory[3] = 7;
  launch(queue);
  ASSERT_OK(clEnqueueSVMFree(queue, 1, reinterpret_cast<void**>(&memory), nullptr, nullptr, 0,
                             nullptr, nullptr));
  ASSERT_OK(clFinish(queue));
  EXPECT_THAT(reports(), HasSubstr("[unmapped-svm]"));
}

TEST_F(Host, NamesTheLineThatReadsSvmWhichWasNeverMapped) {
  auto* memory = static_cast<int*>(clSVMAlloc(context, 0, bytes, 0));
  std::ranges::copy(values, memory);
  bind(memory, b);
  launch(queue);
  ASSERT_OK(clFinish(queue));
  clSVMFree(context, memory);
  EXPECT_THAT(reports(), AllOf(HasSubstr("[unmapped-svm]"), HasSubstr("<source>:1:")));
}

TEST_F(Host, ReportsAWriteToTheHostPointerOfABuffer) {
  const MemHandle shared =
      create(clCreateBuffer, context, CL_MEM_USE_HOST_PTR, bytes, values.data());
  const auto launchWith = [&](int value) {
    values[1] = value;
    launch(queue);
    EXPECT_OK(clFinish(queue));
    return reports();
  };
  bind(shared, b);
  EXPECT_THAT(launchWith(2), IsEmpty());
  values[1] = 3;
  ASSERT_OK(
      clEnqueueWriteBuffer(queue, shared, CL_TRUE, 0, bytes, values.data(), 0, nullptr, nullptr));
  EXPECT_THAT(launchWith(3), IsEmpty());
  EXPECT_THAT(launchWith(4), AllOf(HasSubstr("[unmapped-buffer]"), HasSubstr("argument 0 (in)")));
}

TEST_F(Host, AllowsAWriteToTheHostPointerOfABufferThatNoKernelReads) {
  const MemHandle result = create(clCreateBuffer, context, CL_MEM_USE_HOST_PTR | CL_MEM_WRITE_ONLY,
                                  bytes, values.data());
  bind(a.get(), result);
  for (int i = 0; i < 2; ++i) {
    std::ranges::fill(values, 0);
    launch(queue);
    ASSERT_OK(clFinish(queue));
  }
  EXPECT_THAT(reports(), IsEmpty());
}

TEST_F(Host, ReportsAWriteThroughAMappingThatHasEnded) {
  bind(a, b);
  auto* view = static_cast<int*>(
      clEnqueueMapBuffer(queue, a, CL_TRUE, CL_MAP_WRITE, 0, bytes, 0, nullptr, nullptr, nullptr));
  *view = 2;
  ASSERT_OK(clEnqueueUnmapMemObject(queue, a, view, 0, nullptr, nullptr));
  launch(queue);
  ASSERT_OK(clFinish(queue));
  EXPECT_THAT(reports(), IsEmpty());
  *view = 3;
  launch(queue);
  ASSERT_OK(clFinish(queue));
  EXPECT_THAT(reports(), HasSubstr("[unmapped-buffer]"));
}

TEST_F(Host, ReportsALaunchOnAMappedBuffer) {
  const auto launchWhileMapped = [&](cl_mem buffer, cl_map_flags flags) {
    void* view =
        clEnqueueMapBuffer(queue, buffer, CL_TRUE, flags, 0, bytes, 0, nullptr, nullptr, nullptr);
    launch(queue);
    EXPECT_OK(clEnqueueUnmapMemObject(queue, buffer, view, 0, nullptr, nullptr));
    EXPECT_OK(clFinish(queue));
    return reports();
  };
  bind(a.get(), b);
  EXPECT_THAT(launchWhileMapped(a, CL_MAP_READ), IsEmpty());
  EXPECT_THAT(launchWhileMapped(c, CL_MAP_WRITE), IsEmpty());
  EXPECT_THAT(launchWhileMapped(a, CL_MAP_WRITE), HasSubstr("still mapped for writing [mapped]"));
  EXPECT_THAT(launchWhileMapped(b, CL_MAP_READ), HasSubstr("still mapped for reading [mapped]"));
}

TEST_F(Host, AllowsAMappedBufferAsTheSourceOfAWrite) {
  void* pinned =
      clEnqueueMapBuffer(queue, a, CL_TRUE, CL_MAP_WRITE, 0, bytes, 0, nullptr, nullptr, nullptr);
  ASSERT_OK(clEnqueueWriteBuffer(queue, b, CL_FALSE, 0, bytes, pinned, 0, nullptr, nullptr));
  ASSERT_OK(clFinish(queue));
}

TEST_F(Host, ReportsASourceThatChangesBeforeTheWait) {
  ASSERT_OK(clEnqueueWriteBuffer(queue, a, CL_FALSE, 0, bytes, values.data(), 0, nullptr, nullptr));
  values[9] = 2;
  ASSERT_OK(clFinish(queue));
  EXPECT_THAT(reports(), AllOf(HasSubstr("clEnqueueWriteBuffer:"), HasSubstr("[changed-source]")));
}

TEST_F(Host, AllowsASourceToChangeAfterAWaitOrByACommand) {
  bind(a.get(), b);
  for (int step = 0; step < 3; ++step) {
    int* data = values.data();
    ASSERT_OK(clEnqueueWriteBuffer(queue, a, CL_FALSE, 0, bytes, data, 0, nullptr, nullptr));
    launch(queue);
    ASSERT_OK(clEnqueueReadBuffer(queue, b, CL_FALSE, 0, bytes, data, 0, nullptr, nullptr));
  }
  ASSERT_OK(clFinish(queue));
  ASSERT_OK(clEnqueueWriteBuffer(queue, a, CL_FALSE, 0, bytes, values.data(), 0, nullptr, nullptr));
  ASSERT_OK(clWaitForEvents(1, launch(queue).address()));
  values[0] = 0;
  ASSERT_OK(clFinish(queue));
}

TEST_F(Host, ReportsAConsumerOnAnotherQueue) {
  const QueueHandle other = newQueue();
  bind(a.get(), b);
  launch(queue);
  bind(b.get(), c);
  launch(other);
  ASSERT_OK(clFinish(queue));
  ASSERT_OK(clFinish(other));
  EXPECT_THAT(reports(), AllOf(HasSubstr("error: argument 0 (in)"), HasSubstr("[unordered]")));
}

TEST_F(Host, ReportsAReadThatOvertakesInAnOutOfOrderQueue) {
  const QueueHandle loose = newQueue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  const auto readBack = [&] {
    EXPECT_OK(clEnqueueReadBuffer(loose, b, CL_TRUE, 0, bytes, values.data(), 0, nullptr, nullptr));
    EXPECT_OK(clFinish(loose));
    return reports();
  };
  bind(a.get(), b);
  launch(loose);
  ASSERT_OK(clEnqueueBarrierWithWaitList(loose, 0, nullptr, nullptr));
  EXPECT_THAT(readBack(), IsEmpty());
  launch(loose);
  EXPECT_THAT(readBack(), HasSubstr("clEnqueueReadBuffer: error: the source"));
}

TEST_F(Host, AllowsQueuesThatAreOrderedOrKeepApart) {
  const QueueHandle other = newQueue();
  const auto finishBoth = [&] { EXPECT_OK(clFinish(queue) | clFinish(other)); };
  bind(a.get(), b);
  // By an event, by a wait of the host, and by a user event that follows such a wait.
  const EventHandle first = launch(queue);
  launch(other, first);
  ASSERT_OK(clFinish(other));
  launch(queue);
  const EventHandle gate = create(clCreateUserEvent, context);
  launch(other, gate);
  ASSERT_OK(clFinish(queue));
  ASSERT_OK(clSetUserEventStatus(gate, CL_COMPLETE));
  finishBoth();
  // Both read one buffer, and each writes half of another.
  launch(queue, nullptr, 0, count / 2);
  launch(other, nullptr, count / 2, count / 2);
  finishBoth();
  // One half is uploaded while the other is in use.
  launch(queue, nullptr, 0, count / 2);
  ASSERT_OK(clEnqueueWriteBuffer(other, a, CL_TRUE, bytes / 2, bytes / 2, values.data(), 0, nullptr,
                                 nullptr));
  finishBoth();
}

}  // namespace
}  // namespace weft::test
