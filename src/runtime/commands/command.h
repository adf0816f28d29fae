// A command is the work that an enqueue call asks for. It is also that call's event.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "runtime/host_checks/quarantine.h"
#include "runtime/memory/block_pool.h"
#include "runtime/memory/memory_use.h"
#include "runtime/objects/event.h"
#include "runtime/objects/queue.h"

namespace weft {

struct OrderedCommand;

class Command : public Event {
 public:
  struct Times {
    cl_ulong queued, submitted, started, ended, completed;
  };

  // From the pool, since the thread that drops a command is often not the one that made it.
  static void* operator new(size_t size) { return allocateBlock(size); }
  static void operator delete(void* block, size_t size) { dispose(block, size, freeBlock); }

  Queue& queue() const { return *queue_; }
  // Recorded if the queue profiles, and valid once the command is complete.
  const Times& times() const { return times_; }

  // The events that it waits for, and fails with. Set before the command is enqueued.
  void setWaitList(std::span<const cl_event> events, size_t roomForMore = 0);
  // Uses up some of that room, so it cannot fail.
  void addToWaitList(Event& event) { waitList_.push_back({event}); }
  // Adds an event that it waits for, but does not fail with.
  void runAfter(Event& event) { waitList_.push_back({event, false}); }

  // Filled in before the command is enqueued. It has addresses if the context has had unified
  // memory.
  MemoryUse& memoryUse() { return memoryUse_; }
  void noteUseOf(const void* address, const Memory* owner) {
    if (context().svm().hasHadUnified()) memoryUse_.add(address);
    memoryUse_.addOriginalOf(owner);
  }

  // Null unless the host's calls are checked.
  std::shared_ptr<OrderedCommand>& trace() { return trace_; }

  // Says that the work is sure to take less time than handing it to another thread, and calls none
  // of the application's code. If nothing is in its way, the enqueue call then does it.
  void setBrief(bool isBrief) { isBrief_ = isBrief; }

  // For a kernel whose children have yet to run.
  void noteEndOfOwnWork() { stamp(times_.ended); }

  // Does the work of a recorded command, which is never enqueued. Several threads may at once.
  void replay() { run(); }

 protected:
  Command(Queue& queue, cl_command_type type);

  // Called on any thread, with no lock held. An exception fails the command.
  virtual void run() = 0;
  // Called once, after run() or in its place, and before the event completes. Lets go of whatever
  // the work holds, since the application may keep the event for much longer.
  virtual void discardWork() noexcept = 0;

 private:
  friend class CommandGraph;
  friend class Scheduler;

  // Does the work, unless an event in the wait list failed, and returns the final status.
  cl_int execute() noexcept;
  void stamp(cl_ulong& time) const;

  Ref<Queue> queue_;
  Times times_{};
  std::vector<Dependency> waitList_;
  MemoryUse memoryUse_;
  std::shared_ptr<OrderedCommand> trace_;
  Dependency onBarrier_;
  Link<Command> inQueue_;
  Link<Command> inStage_;  // Among the ready commands, and then the running ones.
  uint64_t number_ = 0;    // Counts the commands of its queue.
  unsigned blockers_ = 0;
  bool isBrief_ = false;
  bool followsAll_ = false;  // It waits for every earlier command of its queue.
};

// `work` is a function that takes the command, or nothing. It captures a Ref to each object that it
// needs.
template <class Work>
Ref<Command> makeCommand(Queue& queue, cl_command_type type, Work work) {
  class WorkCommand final : public Command {
   public:
    WorkCommand(Queue& queue, cl_command_type type, Work&& work)
        : Command(queue, type), work_(std::move(work)) {}

   protected:
    void run() override {
      if constexpr (std::invocable<Work, Command&>)
        (*work_)(*this);
      else
        (*work_)();
    }
    void discardWork() noexcept override { work_.reset(); }

   private:
    std::optional<Work> work_;
  };
  return make<WorkCommand>(queue, type, std::move(work));
}

// As makeCommand, for work that copies or fills so many bytes.
template <class Work>
Ref<Command> makeTransfer(Queue& queue, cl_command_type type, size_t bytes, Work work) {
  constexpr size_t briefBytes = size_t{16} << 10;
  Ref<Command> command = makeCommand(queue, type, std::move(work));
  command->setBrief(bytes <= briefBytes);
  return command;
}

// A command that only takes its place in the order, such as a marker or a map. Until then it keeps
// `subject` alive.
Ref<Command> makeEmptyCommand(Queue& queue, cl_command_type type, Memory* subject = nullptr);

}  // namespace weft
