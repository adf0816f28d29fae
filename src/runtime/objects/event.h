// Events: a status that only advances, and whatever waits for it. The context's scheduler moves it.
#pragma once

#include "runtime/objects/context.h"
#include "runtime/scheduling/chain.h"
#include "runtime/scheduling/event_callbacks.h"

namespace weft {

class Command;

// One reason why a command cannot start yet.
struct Dependency {
  Ref<Event> event;           // Null for a barrier, which its queue keeps.
  bool passesFailure = true;  // Otherwise only the order matters.
  Command* waiter = nullptr;
  Link<Dependency> link;
};

// A command's queue keeps the context alive, which spares every launch a count that all queues
// share.
class Event : public Object<_cl_event> {
 public:
  Context& context() const { return context_; }
  cl_command_type type() const { return type_; }
  cl_int status() const { return status_.load(std::memory_order_acquire); }
  bool isFinished() const { return status() <= CL_COMPLETE; }
  // Null for a UserEvent.
  Command* command();

 protected:
  Event(Context& context, cl_command_type type) : context_(context), type_(type) {
    errorSink = &context.errors();
  }

 private:
  friend class CommandGraph;
  friend class Scheduler;

  Context& context_;
  cl_command_type type_;
  // Nothing lies between a queue and the device, so a command is submitted as it is queued.
  std::atomic<cl_int> status_ = CL_SUBMITTED;
  bool hasSleeper_ = false;
  Chain<Dependency> dependents_;
  EventCallbacks whenRunning_;
  EventCallbacks whenFinished_;
};

// An event without a command: the application's own, or one that follows a GL fence.
class UserEvent final : public Event {
 public:
  explicit UserEvent(Context& context, cl_command_type type = CL_COMMAND_USER)
      : Event(context, type), keptContext_(context) {}

 private:
  Ref<Context> keptContext_;
};

}  // namespace weft
