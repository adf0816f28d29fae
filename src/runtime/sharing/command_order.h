// Orders commands with the acquires and releases of the shared objects they use, in all queues.
//
// A command follows the last acquire or release of each of its objects, and a release follows the
// commands that use them. Nothing else is ordered, so an unrelated command holds up none of these.
#pragma once

#include <list>

#include "os/fork_delay.h"
#include "runtime/commands/command.h"

namespace weft::sharing {

// What has been enqueued for one object.
class CommandOrder {
 public:
  using Commands = std::list<Ref<Command>>;

  // Makes the command wait for those that must precede it.
  void constrain(Command& command);
  // Takes the first of `entries`, so that it need not allocate.
  void record(Commands& entries) noexcept;

 private:
  BriefMutex mutex_;
  Ref<Command> lastHandOver_;
  Commands users_;  // Since the last release, oldest first.
};

// Takes the place of Scheduler::enqueue for a command that uses shared objects.
void enqueueInOrder(Command& command);

}  // namespace weft::sharing
