// cl_khr_semaphore.
#include "runtime/commands/semaphore.h"

#include "api/answer.h"
#include "api/boundary.h"
#include "api/handles.h"
#include "api/submit.h"
#include "weft/cl_newer.h"

using namespace weft;

namespace {

Device& checkedDeviceList(const Context& context, const cl_properties* list) {
  require(list[0] != 0 && list[1] == 0, CL_INVALID_DEVICE,
          "CL_SEMAPHORE_DEVICE_HANDLE_LIST_KHR does not name exactly one device");
  // Compared, not followed: any integer may stand here.
  for (const Ref<Device>& device : context.devices())
    if (device->handle() == reinterpret_cast<cl_device_id>(list[0])) return *device;
  fail(CL_INVALID_DEVICE, "CL_SEMAPHORE_DEVICE_HANDLE_LIST_KHR names no device of the context");
}

// The value of one property is itself a list, so readProperties cannot walk these.
Ref<Semaphore> createSemaphore(Context& context, const cl_properties* properties) {
  require(properties, CL_INVALID_VALUE, "sema_props is NULL");
  bool hasType = false;
  Device* device = nullptr;
  const cl_properties* next = properties;
  while (const cl_properties name = *next++) {
    const bool isType = name == CL_SEMAPHORE_TYPE_KHR;
    require(isType || name == CL_SEMAPHORE_DEVICE_HANDLE_LIST_KHR, CL_INVALID_PROPERTY,
            "sema_props has the unknown name {:#x}", name);
    require(isType ? !hasType : !device, CL_INVALID_PROPERTY, "sema_props has the name {:#x} twice",
            name);
    if (isType) {
      require(*next == CL_SEMAPHORE_TYPE_BINARY_KHR, CL_INVALID_PROPERTY,
              "CL_SEMAPHORE_TYPE_KHR is {}, not CL_SEMAPHORE_TYPE_BINARY_KHR", *next);
      hasType = true;
      next += 1;
    } else {
      device = &checkedDeviceList(context, next);
      next += 2;
    }
  }
  require(hasType, CL_INVALID_VALUE, "sema_props lacks CL_SEMAPHORE_TYPE_KHR");
  require(device || context.devices().size() == 1, CL_INVALID_PROPERTY,
          "context has several devices, and sema_props lacks CL_SEMAPHORE_DEVICE_HANDLE_LIST_KHR");
  return make<Semaphore>(context, device ? *device : *context.devices().front(),
                         std::vector(properties, next));
}

void submitForSemaphores(cl_command_type type, cl_command_queue queueHandle, cl_uint count,
                         const cl_semaphore_khr* handles, const EventParameters& events) {
  auto& queue = checked<Queue>(queueHandle);
  require(count > 0, CL_INVALID_VALUE, "num_sema_objects is 0");
  require(handles, CL_INVALID_SEMAPHORE_KHR, "sema_objects is NULL");
  Semaphores semaphores;
  for (cl_semaphore_khr handle : std::span(handles, count)) {
    auto& semaphore = checkedIn<Semaphore>(queue.context(), handle, "an element of sema_objects");
    require(&semaphore.device() == &queue.device(), CL_INVALID_COMMAND_QUEUE,
            "an element of sema_objects was made for another device than that of command_queue");
    semaphores.emplace_back(semaphore);
  }
  const std::span<const cl_event> waitList = checkedWaitList(queue.context(), type, events);
  for (cl_event event : waitList)
    require(static_cast<Event*>(event)->status() >= 0, CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST,
            "an event in event_wait_list failed");
  const auto enqueue = type == CL_COMMAND_SEMAPHORE_WAIT_KHR ? enqueueWait : enqueueSignal;
  const Ref<Command> command = enqueue(queue, semaphores, waitList);
  if (events.event) *events.event = handOut(command);
}

}  // namespace

cl_semaphore_khr clCreateSemaphoreWithPropertiesKHR(cl_context context,
                                                    const cl_semaphore_properties_khr* properties,
                                                    cl_int* errorCode) {
  return apiCreate(context, errorCode,
                   [&] { return createSemaphore(checked<Context>(context), properties); });
}

// A binary semaphore takes no payload.
cl_int clEnqueueWaitSemaphoresKHR(cl_command_queue queue, cl_uint count,
                                  const cl_semaphore_khr* semaphores,
                                  const cl_semaphore_payload_khr*, cl_uint numEvents,
                                  const cl_event* waitList, cl_event* event) {
  return apiCall(queue, [&] {
    submitForSemaphores(CL_COMMAND_SEMAPHORE_WAIT_KHR, queue, count, semaphores,
                        {numEvents, waitList, event});
  });
}

cl_int clEnqueueSignalSemaphoresKHR(cl_command_queue queue, cl_uint count,
                                    const cl_semaphore_khr* semaphores,
                                    const cl_semaphore_payload_khr*, cl_uint numEvents,
                                    const cl_event* waitList, cl_event* event) {
  return apiCall(queue, [&] {
    submitForSemaphores(CL_COMMAND_SEMAPHORE_SIGNAL_KHR, queue, count, semaphores,
                        {numEvents, waitList, event});
  });
}

cl_int clRetainSemaphoreKHR(cl_semaphore_khr semaphore) {
  return apiCall(semaphore, [&] { retainHandle<Semaphore>(semaphore); });
}

cl_int clReleaseSemaphoreKHR(cl_semaphore_khr semaphore) {
  return apiCall(semaphore, [&] { releaseHandle<Semaphore>(semaphore); });
}

cl_int clGetSemaphoreInfoKHR(cl_semaphore_khr handle, cl_semaphore_info_khr name, size_t capacity,
                             void* value, size_t* sizeResult) {
  return apiCall(handle, [&] {
    const Semaphore& semaphore = checked<Semaphore>(handle);
    const Answer answer(capacity, value, sizeResult);
    switch (name) {
      case CL_SEMAPHORE_CONTEXT_KHR: return answer.set<cl_context>(&semaphore.context());
      case CL_SEMAPHORE_REFERENCE_COUNT_KHR:
        return answer.set<cl_uint>(semaphore.applicationCount());
      case CL_SEMAPHORE_PROPERTIES_KHR: return answer.setArray(semaphore.properties());
      case CL_SEMAPHORE_TYPE_KHR:
        return answer.set<cl_semaphore_type_khr>(CL_SEMAPHORE_TYPE_BINARY_KHR);
      case CL_SEMAPHORE_PAYLOAD_KHR:
        semaphore.context().scheduler().ensureProgress();
        return answer.set<cl_semaphore_payload_khr>(semaphore.isSignalled());
      case CL_SEMAPHORE_DEVICE_HANDLE_LIST_KHR:
        return answer.set<cl_device_id>(&semaphore.device());
      default: rejectQuery(name);
    }
  });
}

// This belongs to cl_khr_external_semaphore, which the device lacks. Programs look it up together
// with the others, and stop if it is missing.
cl_int clGetSemaphoreHandleForTypeKHR(cl_semaphore_khr semaphore, cl_device_id,
                                      cl_external_semaphore_handle_type_khr type, size_t, void*,
                                      size_t*) {
  return apiCall(semaphore, [&] {
    checked<Semaphore>(semaphore);
    fail(CL_INVALID_VALUE, "handle_type is {:#x}, and Weft's semaphores cannot be exported", type);
  });
}
