#include "api/submit.h"

#include <CL/cl_gl.h>

#include "api/handles.h"
#include "api/memory_flags.h"
#include "api/parameters.h"
#include "runtime/host_checks/command_checks.h"
#include "runtime/sharing/command_order.h"

namespace weft {

std::span<const cl_event> checkedWaitList(const Context& context, cl_command_type type,
                                          const EventParameters& events) {
  const std::span waitList =
      checkedList("num_events_in_wait_list", events.waitCount, "event_wait_list", events.waitList,
                  CL_INVALID_EVENT_WAIT_LIST);
  constexpr const char* argument = "an element of event_wait_list";
  for (cl_event handle : waitList) {
    const Event& event = checked<Event>(handle, argument, CL_INVALID_EVENT_WAIT_LIST);
    if (&event.context() != &context) rejectContext(ObjectKind::event, argument);
    require(event.type() != CL_COMMAND_GL_FENCE_SYNC_OBJECT_KHR ||
                type == CL_COMMAND_ACQUIRE_GL_OBJECTS,
            CL_INVALID_EVENT,
            "event_wait_list has a GL fence, for which only clEnqueueAcquireGLObjects can wait");
  }
  return waitList;
}

void submit(const Ref<Command>& command, const EventParameters& events, bool blocking) {
  Context& context = command->context();
  command->setWaitList(checkedWaitList(context, command->type(), events));
  if (checksHost()) [[unlikely]]
    noteEnqueued(*command, {events.waitList, events.waitCount}, blocking);
  if (!command->memoryUse().sharedMemories().empty()) [[unlikely]]
    sharing::enqueueInOrder(*command);
  else if (blocking)
    context.scheduler().enqueueAndWait(*command);
  else
    context.scheduler().enqueue(*command);
  if (blocking) {
    context.scheduler().wait(*command);
    if (checksHost()) [[unlikely]]
      noteKnownEnded(*command);
    const cl_int status = command->status();
    require(status != CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, status,
            "an event in event_wait_list failed");
    require(status == CL_COMPLETE, status, "the command failed while it ran");
  }
  if (events.event) *events.event = handOut(command);
}

void* submitMap(Queue& queue, cl_command_type type, Memory& memory, const Footprint& area,
                cl_map_flags flags, const EventParameters& events, bool blocking) {
  memory.mappings().add(memory, area, flags & mapWrites);
  try {
    const Ref<Command> command = makeEmptyCommand(queue, type, &memory);
    if (checksHost()) [[unlikely]]
      noteMap(*command, area, flags);
    submit(command, events, blocking);
  } catch (...) {
    memory.mappings().remove(memory, area.bytes.start);
    throw;
  }
  return area.bytes.start;
}

}  // namespace weft
