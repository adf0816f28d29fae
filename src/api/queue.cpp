// Command queues, and the commands that only order others.
#include <CL/cl_ext.h>

#include "api/answer.h"
#include "api/boundary.h"
#include "api/event.h"
#include "api/handles.h"
#include "api/property_list.h"
#include "api/submit.h"

using namespace weft;

namespace {

constexpr cl_command_queue_properties hostFlags =
    CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE;
constexpr cl_command_queue_properties deviceFlags = CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT;

// Flags that make no sense are one error, and flags for a device queue another.
void checkQueueFlags(cl_command_queue_properties flags) {
  const cl_command_queue_properties unknown = flags & ~(hostFlags | deviceFlags);
  require(!unknown, CL_INVALID_VALUE, "properties has the unknown bits {:#x}", unknown);
  if (!(flags & deviceFlags)) return;
  require(flags & CL_QUEUE_ON_DEVICE, CL_INVALID_VALUE,
          "properties has CL_QUEUE_ON_DEVICE_DEFAULT without CL_QUEUE_ON_DEVICE");
  fail(CL_INVALID_QUEUE_PROPERTIES,
       "properties has CL_QUEUE_ON_DEVICE, but the device has no queues of its own");
}

Ref<Queue> createQueue(cl_context contextHandle, cl_device_id deviceHandle,
                       cl_command_queue_properties flags, const cl_queue_properties* properties) {
  auto& context = checked<Context>(contextHandle);
  Device& device = checkedDeviceOf(context, deviceHandle);
  bool hasSize = false;
  auto kept = readProperties(properties, CL_INVALID_VALUE, [&](auto name, auto value) {
    require(name == CL_QUEUE_PROPERTIES || name == CL_QUEUE_SIZE, CL_INVALID_VALUE,
            "properties has the unknown name {:#x}", name);
    if (name == CL_QUEUE_PROPERTIES) flags = value;
    hasSize |= name == CL_QUEUE_SIZE;
  });
  checkQueueFlags(flags);
  require(!hasSize, CL_INVALID_VALUE, "properties has CL_QUEUE_SIZE without CL_QUEUE_ON_DEVICE");
  return make<Queue>(context, device, flags, std::move(kept));
}

void submitEmpty(cl_command_queue queue, cl_command_type type, const EventParameters& events) {
  submit(makeEmptyCommand(checked<Queue>(queue), type), events);
}

}  // namespace

cl_command_queue clCreateCommandQueueWithProperties(cl_context context, cl_device_id device,
                                                    const cl_queue_properties* properties,
                                                    cl_int* errorCode) {
  return apiCreate(context, errorCode, [&] { return createQueue(context, device, 0, properties); });
}

cl_command_queue clCreateCommandQueueWithPropertiesKHR(cl_context context, cl_device_id device,
                                                       const cl_queue_properties_khr* properties,
                                                       cl_int* errorCode) {
  return apiCreate(context, errorCode, [&] { return createQueue(context, device, 0, properties); });
}

cl_command_queue clCreateCommandQueue(cl_context context, cl_device_id device,
                                      cl_command_queue_properties flags, cl_int* errorCode) {
  return apiCreate(context, errorCode,
                   [&] { return createQueue(context, device, flags, nullptr); });
}

cl_int clRetainCommandQueue(cl_command_queue queue) {
  return apiCall(queue, [&] { retainHandle<Queue>(queue); });
}

// The implicit flush needs no code: commands start without one.
cl_int clReleaseCommandQueue(cl_command_queue queue) {
  return apiCall(queue, [&] { releaseHandle<Queue>(queue); });
}

cl_int clGetCommandQueueInfo(cl_command_queue queueHandle, cl_command_queue_info name,
                             size_t capacity, void* value, size_t* sizeResult) {
  return apiCall(queueHandle, [&] {
    const auto& queue = checked<Queue>(queueHandle);
    const Answer answer(capacity, value, sizeResult);
    switch (name) {
      case CL_QUEUE_CONTEXT: return answer.set<cl_context>(&queue.context());
      case CL_QUEUE_DEVICE: return answer.set<cl_device_id>(&queue.device());
      case CL_QUEUE_REFERENCE_COUNT: return answer.set<cl_uint>(queue.applicationCount());
      case CL_QUEUE_PROPERTIES: return answer.set<cl_command_queue_properties>(queue.flags());
      case CL_QUEUE_PROPERTIES_ARRAY: return answer.setArray(queue.properties());
      case CL_QUEUE_DEVICE_DEFAULT: return answer.set<cl_command_queue>(nullptr);
      case CL_QUEUE_SIZE:
        fail(CL_INVALID_COMMAND_QUEUE, "command_queue is a host queue, and has no CL_QUEUE_SIZE");
      default: rejectQuery(name);
    }
  });
}

// In these two, a callback may release the queue before the call returns.
cl_int clFlush(cl_command_queue queueHandle) {
  return apiCall(queueHandle, [&] {
    const Ref queue = checked<Queue>(queueHandle);
    queue->context().scheduler().flush(*queue);
  });
}

cl_int clFinish(cl_command_queue queueHandle) {
  return apiCall(queueHandle, [&] {
    const Ref queue = checked<Queue>(queueHandle);
    queue->context().scheduler().finish(*queue);
  });
}

cl_int clEnqueueMarkerWithWaitList(cl_command_queue queue, cl_uint numEvents,
                                   const cl_event* waitList, cl_event* event) {
  return apiCall(queue,
                 [&] { submitEmpty(queue, CL_COMMAND_MARKER, {numEvents, waitList, event}); });
}

cl_int clEnqueueBarrierWithWaitList(cl_command_queue queue, cl_uint numEvents,
                                    const cl_event* waitList, cl_event* event) {
  return apiCall(queue,
                 [&] { submitEmpty(queue, CL_COMMAND_BARRIER, {numEvents, waitList, event}); });
}

cl_int clEnqueueMarker(cl_command_queue queue, cl_event* event) {
  return apiCall(queue, [&] {
    checked<Queue>(queue);
    require(event != nullptr, CL_INVALID_VALUE, "event is NULL");
    submitEmpty(queue, CL_COMMAND_MARKER, {0, nullptr, event});
  });
}

cl_int clEnqueueBarrier(cl_command_queue queue) {
  return apiCall(queue, [&] { submitEmpty(queue, CL_COMMAND_BARRIER, {}); });
}

cl_int clEnqueueWaitForEvents(cl_command_queue queue, cl_uint numEvents, const cl_event* events) {
  return apiCall(queue, [&] {
    checkEventList(numEvents, events, &checked<Queue>(queue).context());
    submitEmpty(queue, CL_COMMAND_BARRIER, {numEvents, events, nullptr});
  });
}
