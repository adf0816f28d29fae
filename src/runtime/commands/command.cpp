#include "runtime/commands/command.h"

#include <CL/cl_ext.h>
#include <CL/cl_gl.h>

#include <algorithm>

#include "os/timer.h"
#include "runtime/host_checks/command_checks.h"

namespace weft {
namespace {

// A command fails after its enqueue call has returned, so the report says what it was.
const char* describeWork(cl_command_type type) {
  switch (type) {
    case CL_COMMAND_NDRANGE_KERNEL: return "A command from clEnqueueNDRangeKernel";
    case CL_COMMAND_TASK: return "A command from clEnqueueTask";
    case CL_COMMAND_NATIVE_KERNEL: return "A command from clEnqueueNativeKernel";
    case CL_COMMAND_SVM_FREE: return "A command from clEnqueueSVMFree";
    case CL_COMMAND_COMMAND_BUFFER_KHR: return "A command from clEnqueueCommandBufferKHR";
    case CL_COMMAND_ACQUIRE_GL_OBJECTS: return "A command from clEnqueueAcquireGLObjects";
    case CL_COMMAND_RELEASE_GL_OBJECTS: return "A command from clEnqueueReleaseGLObjects";
    default: return "A command that copies or fills memory";
  }
}

}  // namespace

Command* Event::command() {
  const bool hasNone = type_ == CL_COMMAND_USER || type_ == CL_COMMAND_GL_FENCE_SYNC_OBJECT_KHR;
  return hasNone ? nullptr : static_cast<Command*>(this);
}

Command::Command(Queue& queue, cl_command_type type) : Event(queue.context(), type), queue_(queue) {
  stamp(times_.queued);
}

void Command::setWaitList(std::span<const cl_event> events, size_t roomForMore) {
  waitList_.reserve(events.size() + roomForMore);
  for (cl_event event : events) waitList_.push_back({static_cast<Event*>(event)});
}

cl_int Command::execute() noexcept {
  const auto hasFailed = [](const Dependency& awaited) {
    return awaited.passesFailure && awaited.event->status() < 0;
  };
  cl_int status = CL_COMPLETE;
  if (trace_) [[unlikely]]
    noteStart(*this);
  stamp(times_.started);
  try {
    if (std::ranges::any_of(waitList_, hasFailed))
      status = CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
    else
      run();
  } catch (...) {
    status = context().errors().reportException(describeWork(type()));
  }
  stamp(times_.completed);
  if (times_.ended == 0) times_.ended = times_.completed;
  if (trace_) [[unlikely]]
    noteEnd(*this, status);
  discardWork();
  waitList_.clear();
  return status;
}

void Command::stamp(cl_ulong& time) const {
  if (queue_->isProfiling()) time = timerNanoseconds();
}

Ref<Command> makeEmptyCommand(Queue& queue, cl_command_type type, Memory* subject) {
  Ref<Command> command = makeTransfer(queue, type, 0, [kept = Ref(subject)] {});
  command->memoryUse().addGlObjectOf(subject);
  return command;
}

}  // namespace weft
