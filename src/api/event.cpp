// Waiting for events, user events, callbacks and profiling.
#include "api/event.h"

#include "api/answer.h"
#include "api/boundary.h"
#include "api/handles.h"
#include "api/parameters.h"
#include "runtime/commands/command.h"
#include "runtime/host_checks/command_checks.h"
#include "runtime/sharing/graphics_context.h"
#include "support/error_names.h"

using namespace weft;

void weft::checkEventList(cl_uint count, const cl_event* events, const Context* context) {
  requiredList("num_events", count, "event_list", events);
  constexpr const char* argument = "an element of event_list";
  if (!context) context = &checked<Event>(events[0], argument).context();
  for (cl_event event : std::span(events, count)) checkedIn<Event>(*context, event, argument);
}

cl_int clWaitForEvents(cl_uint count, const cl_event* handles) {
  // Callbacks that run during the wait may release the events, and with them the context.
  std::vector<Ref<Event>> events;
  return apiCall(count > 0 && handles ? handles[0] : nullptr, [&] {
    checkEventList(count, handles, nullptr);
    events.reserve(count);
    for (cl_event handle : std::span(handles, count))
      events.emplace_back(static_cast<Event*>(handle));
    for (const Ref<Event>& event : events) {
      event->context().scheduler().wait(*event);
      if (checksHost()) [[unlikely]]
        noteKnownEnded(*event);
    }
    for (size_t i = 0; i < count; ++i)
      if (const cl_int status = events[i]->status(); status < 0)
        fail(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST,
             "event_list[{}] ended with status {} ({})", i, status, errorName(status));
  });
}

cl_event clCreateUserEvent(cl_context context, cl_int* errorCode) {
  return apiCreate(context, errorCode, [&] { return make<UserEvent>(checked<Context>(context)); });
}

cl_int clSetUserEventStatus(cl_event eventHandle, cl_int status) {
  return apiCall(eventHandle, [&] {
    const Ref event = checked<Event>(eventHandle);
    require(event->type() == CL_COMMAND_USER, CL_INVALID_EVENT,
            "event belongs to a command or a fence, not to the user");
    require(status <= CL_COMPLETE, CL_INVALID_VALUE,
            "execution_status is {}, not CL_COMPLETE or negative", status);
    if (checksHost()) [[unlikely]]
      noteUserEventSet(*event);
    require(event->context().scheduler().setUserEvent(*event, status), CL_INVALID_OPERATION,
            "the status of event has already been set");
    if (const auto& graphics = event->context().graphics()) graphics->implicitSync().resume();
  });
}

cl_int clSetEventCallback(cl_event eventHandle, cl_int trigger, EventCallback::Function notify,
                          void* userData) {
  return apiCall(eventHandle, [&] {
    auto& event = checked<Event>(eventHandle);
    require(notify != nullptr, CL_INVALID_VALUE, "pfn_notify is NULL");
    require(trigger == CL_SUBMITTED || trigger == CL_RUNNING || trigger == CL_COMPLETE,
            CL_INVALID_VALUE,
            "command_exec_callback_type is {}, not CL_SUBMITTED, CL_RUNNING or CL_COMPLETE",
            trigger);
    event.context().scheduler().addCallback({event, trigger, notify, userData});
  });
}

cl_int clRetainEvent(cl_event event) {
  return apiCall(event, [&] { retainHandle<Event>(event); });
}

cl_int clReleaseEvent(cl_event event) {
  return apiCall(event, [&] { releaseHandle<Event>(event); });
}

cl_int clGetEventInfo(cl_event eventHandle, cl_event_info name, size_t capacity, void* value,
                      size_t* sizeResult) {
  return apiCall(eventHandle, [&] {
    auto& event = checked<Event>(eventHandle);
    const Answer answer(capacity, value, sizeResult);
    switch (name) {
      case CL_EVENT_CONTEXT: return answer.set<cl_context>(&event.context());
      case CL_EVENT_COMMAND_QUEUE:
        return answer.set<cl_command_queue>(event.command() ? &event.command()->queue() : nullptr);
      case CL_EVENT_COMMAND_TYPE: return answer.set<cl_command_type>(event.type());
      case CL_EVENT_REFERENCE_COUNT: return answer.set<cl_uint>(event.applicationCount());
      case CL_EVENT_COMMAND_EXECUTION_STATUS: {
        event.context().scheduler().ensureProgress();
        const cl_int status = event.status();
        if (checksHost() && status <= CL_COMPLETE) [[unlikely]]
          noteKnownEnded(event);
        return answer.set<cl_int>(status);
      }
      default: rejectQuery(name);
    }
  });
}

cl_int clGetEventProfilingInfo(cl_event event, cl_profiling_info name, size_t capacity, void* value,
                               size_t* sizeResult) {
  return apiCall(event, [&] {
    Command* command = checked<Event>(event).command();
    require(command != nullptr, CL_PROFILING_INFO_NOT_AVAILABLE, "event is a user event");
    require(command->queue().isProfiling(), CL_PROFILING_INFO_NOT_AVAILABLE,
            "the event's queue was created without CL_QUEUE_PROFILING_ENABLE");
    require(command->status() == CL_COMPLETE, CL_PROFILING_INFO_NOT_AVAILABLE,
            "event has not reached CL_COMPLETE");
    if (checksHost()) [[unlikely]]
      noteKnownEnded(*command);
    const Answer answer(capacity, value, sizeResult);
    switch (name) {
      case CL_PROFILING_COMMAND_QUEUED: return answer.set<cl_ulong>(command->times().queued);
      case CL_PROFILING_COMMAND_SUBMIT: return answer.set<cl_ulong>(command->times().submitted);
      case CL_PROFILING_COMMAND_START: return answer.set<cl_ulong>(command->times().started);
      case CL_PROFILING_COMMAND_END: return answer.set<cl_ulong>(command->times().ended);
      case CL_PROFILING_COMMAND_COMPLETE: return answer.set<cl_ulong>(command->times().completed);
      default: rejectQuery(name);
    }
  });
}
