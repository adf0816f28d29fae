// Which of a context's commands wait for which. It runs nothing and takes no lock, and only
// usersOf allocates.
#pragma once

#include "exec/function_ref.h"
#include "runtime/objects/object.h"
#include "runtime/scheduling/chain.h"
#include "runtime/scheduling/memory_users.h"

namespace weft {

class Command;
class Event;
class Queue;

class CommandGraph {
 public:
  // The graph holds a reference to the command from here on.
  void add(Command& command);
  // Takes a ready command.
  void start(Command& command);
  // Ends a user event or a running command, whose reference passes to the caller. Calls `onReady`
  // with the queue of each command that thereby becomes ready.
  void finish(Event& event, cl_int status, FunctionRef<void(Queue&)> onReady);

  // A ready command that `target` is or must wait for, if one is found in a few steps.
  static Command* nextStepTowards(Command& target);

  // The unfinished commands that were given the allocation. Each is indexed by the first call that
  // meets it, so a program that never asks pays nothing.
  std::vector<Ref<Command>> usersOf(const SvmAllocation& allocation);

  // Whether no command is running or ready.
  bool isStalled() const;

  // Those with unfinished commands.
  const Chain<Queue>& busyQueues() const { return busyQueues_; }
  const Chain<Command>& running() const { return running_; }

 private:
  // True if the command has become ready.
  static bool unblock(Command& command);
  // An unfinished command among the first few of its wait list, or null.
  static Command* firstAwaitedBy(const Command& command);

  Chain<Queue> busyQueues_;
  Chain<Command> running_;
  MemoryUsers memoryUsers_;
};

}  // namespace weft
