// Command queues, and the commands that only order others.
#include <CL/cl_ext.h>

#include "api/answer.h"
#include "api/boundary.h"
#include "api/event.h"
#include "api/handles.h"
#include "api/property_list.h"
#include "api/submit.h"
#include "runtime/host_checks/command_checks.h"
#include "runtime/objects/device_queue.h"
#include "support/limits.h"

using namespace weft;

namespace {

constexpr cl_command_queue_properties hostFlags =
    CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE;
constexpr cl_command_queue_properties deviceFlags = CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT;

void checkQueueFlags(cl_command_queue_properties flags) {
  const cl_command_queue_properties unknown = flags & ~(hostFlags | deviceFlags);
  require(!unknown, CL_INVALID_VALUE, "properties has the unknown bits {:#x}", unknown);
  if (!(flags & deviceFlags)) return;
  require(flags & CL_QUEUE_ON_DEVICE, CL_INVALID_VALUE,
          "properties has CL_QUEUE_ON_DEVICE_DEFAULT without CL_QUEUE_ON_DEVICE");
  require(flags & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, CL_INVALID_VALUE,
          "properties has CL_QUEUE_ON_DEVICE without CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE");
}

cl_command_queue createQueue(cl_context contextHandle, cl_device_id deviceHandle,
                             cl_command_queue_properties flags,
                             const cl_queue_properties* properties) {
  auto& context = checked<Context>(contextHandle);
  Device& device = checkedDeviceOf(context, deviceHandle);
  std::optional<cl_queue_properties> size;
  auto kept = readProperties(properties, CL_INVALID_VALUE, [&](auto name, auto value) {
    require(name == CL_QUEUE_PROPERTIES || name == CL_QUEUE_SIZE, CL_INVALID_VALUE,
            "properties has the unknown name {:#x}", name);
    if (name == CL_QUEUE_PROPERTIES) flags = value;
    if (name == CL_QUEUE_SIZE) size = value;
  });
  checkQueueFlags(flags);
  if (!(flags & CL_QUEUE_ON_DEVICE)) {
    require(!size, CL_INVALID_VALUE, "properties has CL_QUEUE_SIZE without CL_QUEUE_ON_DEVICE");
    const Ref queue = make<Queue>(context, device, flags, std::move(kept));
    if (checksHost()) noteCreated(*queue);
    return handOut(queue);
  }
  const cl_queue_properties bytes = size.value_or(limits::deviceQueueBytes);
  require(bytes <= limits::deviceQueueBytes, CL_INVALID_VALUE,
          "CL_QUEUE_SIZE is {}, and CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE is {}", bytes,
          limits::deviceQueueBytes);
  const Ref queue = make<DeviceQueue>(context, device, flags, std::move(kept), bytes);
  return flags & CL_QUEUE_ON_DEVICE_DEFAULT ? context.defaultQueues().obtain(*queue)
                                            : handOut(queue);
}

bool isDeviceQueue(cl_command_queue handle) {
  return handle && handle->isLive() && handle->kind == ObjectKind::deviceQueue;
}

QueueDescription& checkedAnyQueue(cl_command_queue handle) {
  if (isDeviceQueue(handle)) return checked<DeviceQueue>(handle);
  return checked<Queue>(handle);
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
  return apiCreate(context, errorCode, [&] {
    require(!(flags & deviceFlags), CL_INVALID_VALUE,
            "properties asks for a device queue, which needs clCreateCommandQueueWithProperties");
    return createQueue(context, device, flags, nullptr);
  });
}

cl_int clSetDefaultDeviceCommandQueue(cl_context contextHandle, cl_device_id deviceHandle,
                                      cl_command_queue queueHandle) {
  return apiCall(contextHandle, [&] {
    auto& context = checked<Context>(contextHandle);
    const Device& device = checkedDeviceOf(context, deviceHandle);
    auto& queue = checked<DeviceQueue>(queueHandle);
    require(&queue.context() == &context && &queue.device() == &device, CL_INVALID_COMMAND_QUEUE,
            "command_queue belongs to another context or device");
    context.defaultQueues().replace(queue);
  });
}

cl_int clSetCommandQueueProperty(cl_command_queue queue, cl_command_queue_properties, cl_bool,
                                 cl_command_queue_properties*) {
  return apiCall(queue, [&] {
    checkedAnyQueue(queue);
    fail(CL_INVALID_OPERATION, "the properties of command_queue are fixed when it is created");
  });
}

cl_int clRetainCommandQueue(cl_command_queue queue) {
  return apiCall(queue, [&] { checkedAnyQueue(queue).retain(); });
}

// The implicit flush needs no code: commands start without one.
cl_int clReleaseCommandQueue(cl_command_queue queueHandle) {
  return apiCall(queueHandle, [&] {
    if (!isDeviceQueue(queueHandle)) return releaseHandle<Queue>(queueHandle);
    auto& queue = checked<DeviceQueue>(queueHandle);
    queue.context().defaultQueues().release(queue);
  });
}

cl_int clGetCommandQueueInfo(cl_command_queue queueHandle, cl_command_queue_info name,
                             size_t capacity, void* value, size_t* sizeResult) {
  return apiCall(queueHandle, [&] {
    QueueDescription& queue = checkedAnyQueue(queueHandle);
    const Answer answer(capacity, value, sizeResult);
    switch (name) {
      case CL_QUEUE_CONTEXT: return answer.set<cl_context>(&queue.context());
      case CL_QUEUE_DEVICE: return answer.set<cl_device_id>(&queue.device());
      case CL_QUEUE_REFERENCE_COUNT: return answer.set<cl_uint>(queue.applicationCount());
      case CL_QUEUE_PROPERTIES: return answer.set<cl_command_queue_properties>(queue.flags());
      case CL_QUEUE_PROPERTIES_ARRAY: return answer.setArray(queue.properties());
      case CL_QUEUE_DEVICE_DEFAULT:
        return answer.set<cl_command_queue>(queue.context().defaultQueues().of(queue.device()));
      case CL_QUEUE_SIZE:
        require(isDeviceQueue(queueHandle), CL_INVALID_COMMAND_QUEUE,
                "command_queue is a host queue, and has no CL_QUEUE_SIZE");
        return answer.set<cl_uint>(checked<DeviceQueue>(queueHandle).size());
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
    auto& queue = checked<Queue>(queueHandle);
    if (queue.isIdle() && !checksHost()) return;
    const Ref held = queue;
    queue.context().scheduler().finish(queue);
    if (checksHost()) [[unlikely]]
      noteKnownEnded(queue);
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
