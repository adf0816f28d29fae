#include "runtime/commands/command.h"

#include <CL/cl_gl.h>

#include <algorithm>
#include <cstdio>

#include "os/timer.h"
#include "runtime/commands/enqueue_calls.h"
#include "runtime/host_checks/command_checks.h"

namespace weft {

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
    // Its enqueue call has returned, so the report says what it was. The heap may be exhausted.
    char action[64];
    std::snprintf(action, sizeof action, "A command from %s", callThatEnqueues(type()));
    status = context().errors().reportException(action);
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
  command->memoryUse().addOriginalOf(subject);
  return command;
}

}  // namespace weft
