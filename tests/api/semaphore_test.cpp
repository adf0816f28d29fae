// cl_khr_semaphore.
#include "support/extension_calls.h"
#include "support/fixture.h"

namespace weft::test {
namespace {

class Semaphores : public Fixture {
 protected:
  cl_int errorWith(std::vector<cl_properties> list) {
    list.push_back(0);
    return errorOf(clCreateSemaphoreWithPropertiesKHR, context, list.data());
  }

  template <class Enqueue>
  EventHandle enqueue(Enqueue call, cl_command_queue on, cl_event after = nullptr) {
    EventHandle event;
    check(call(on, 1, semaphore.address(), nullptr, after ? 1 : 0, after ? &after : nullptr,
               event.out()));
    return event;
  }

  cl_ulong payload() {
    return info<cl_ulong>(clGetSemaphoreInfoKHR, semaphore, CL_SEMAPHORE_PAYLOAD_KHR);
  }
  static cl_int statusOf(cl_event event) {
    return info<cl_int>(clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS);
  }

  static constexpr cl_properties binary[] = {CL_SEMAPHORE_TYPE_KHR, CL_SEMAPHORE_TYPE_BINARY_KHR,
                                             0};
  SemaphoreHandle semaphore = create(clCreateSemaphoreWithPropertiesKHR, context, &binary[0]);
  QueueHandle other = create(clCreateCommandQueueWithProperties, context, device, nullptr);
  EventHandle go = create(clCreateUserEvent, context);
};

TEST_F(Semaphores, HoldASignalUntilAWaitRuns) {
  EXPECT_EQ(payload(), 0);
  enqueue(clEnqueueSignalSemaphoresKHR, queue);
  EXPECT_OK(clFinish(queue));
  const EventHandle wait = enqueue(clEnqueueWaitSemaphoresKHR, other, go);
  EXPECT_EQ(payload(), 1);
  EXPECT_OK(clSetUserEventStatus(go, CL_COMPLETE));
  EXPECT_OK(clWaitForEvents(1, wait.address()));
  EXPECT_EQ(payload(), 0);
}

TEST_F(Semaphores, LetAWaitComeFirstAndOutliveTheirHandle) {
  const EventHandle wait = enqueue(clEnqueueWaitSemaphoresKHR, other);
  const EventHandle signal = enqueue(clEnqueueSignalSemaphoresKHR, queue, go);
  semaphore.reset();
  EXPECT_GT(statusOf(wait), CL_RUNNING);
  EXPECT_OK(clSetUserEventStatus(go, CL_COMPLETE));
  EXPECT_OK(clFinish(other));
  EXPECT_EQ(statusOf(signal), CL_COMPLETE);
}

TEST_F(Semaphores, PairWaitsWithSignalsInTheOrderOfEnqueuing) {
  const QueueHandle third = create(clCreateCommandQueueWithProperties, context, device, nullptr);
  enqueue(clEnqueueSignalSemaphoresKHR, queue, go);
  const EventHandle first = enqueue(clEnqueueWaitSemaphoresKHR, other);
  enqueue(clEnqueueSignalSemaphoresKHR, third);
  EXPECT_OK(clFinish(third));
  // The first wait fails with the first signal, and the second has its own.
  EXPECT_OK(clSetUserEventStatus(go, -1));
  EXPECT_EQ(clWaitForEvents(1, first.address()), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
  EXPECT_OK(clWaitForEvents(1, enqueue(clEnqueueWaitSemaphoresKHR, third).address()));
  EXPECT_EQ(payload(), 0);
}

TEST_F(Semaphores, KeepAnEarlyWaitFromALaterSignal) {
  const QueueHandle third = create(clCreateCommandQueueWithProperties, context, device, nullptr);
  const EventHandle first = enqueue(clEnqueueWaitSemaphoresKHR, other);
  enqueue(clEnqueueSignalSemaphoresKHR, queue, go);
  enqueue(clEnqueueSignalSemaphoresKHR, third);
  EXPECT_OK(clFinish(third));
  EXPECT_OK(clSetUserEventStatus(go, -1));
  EXPECT_EQ(clWaitForEvents(1, first.address()), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
}

TEST_F(Semaphores, FailTheWaitOfASignalThatFails) {
  const EventHandle wait = enqueue(clEnqueueWaitSemaphoresKHR, other);
  enqueue(clEnqueueSignalSemaphoresKHR, queue, go);
  EXPECT_OK(clSetUserEventStatus(go, -1));
  EXPECT_EQ(clWaitForEvents(1, wait.address()), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
  EXPECT_EQ(payload(), 0);
}

TEST_F(Semaphores, LoseTheirSignalToAWaitThatFails) {
  enqueue(clEnqueueSignalSemaphoresKHR, queue);
  const EventHandle wait = enqueue(clEnqueueWaitSemaphoresKHR, other, go);
  EXPECT_OK(clSetUserEventStatus(go, -1));
  EXPECT_EQ(clWaitForEvents(1, wait.address()), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
  EXPECT_EQ(payload(), 0);
}

TEST_F(Semaphores, RefuseBadProperties) {
  const auto [type, value, end] = binary;
  const auto own = reinterpret_cast<cl_properties>(device);
  constexpr cl_properties list = CL_SEMAPHORE_DEVICE_HANDLE_LIST_KHR;
  EXPECT_REFUSED(errorWith({}), CL_INVALID_VALUE, "lacks CL_SEMAPHORE_TYPE_KHR");
  EXPECT_REFUSED(errorWith({type, 2}), CL_INVALID_PROPERTY, "is 2");
  EXPECT_REFUSED(errorWith({type, value, type, value}), CL_INVALID_PROPERTY, "twice");
  EXPECT_REFUSED(errorWith({list, own, own, end}), CL_INVALID_DEVICE, "exactly one");
  EXPECT_REFUSED(errorWith({list, own + 1, end}), CL_INVALID_DEVICE, "no device of the context");
}

}  // namespace
}  // namespace weft::test
