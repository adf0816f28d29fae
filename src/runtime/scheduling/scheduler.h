// Runs a context's commands. It has no threads of its own.
//
// A caller who waits runs the commands that it is waiting for, and the thread that finishes a
// command starts the next. So that work also proceeds when nobody waits, each queue with a ready
// command has a task posted to its device's executor; that task usually finds the work done.
// A brief command that has nothing to wait for is run by the call that enqueues it.
#pragma once

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <vector>

#include "runtime/scheduling/command_graph.h"
#include "runtime/scheduling/event_callbacks.h"
#include "runtime/scheduling/process_watch.h"

namespace weft {

// The caller of each function holds a reference to its argument.
class Scheduler {
 public:
  void enqueue(Command& command);
  void enqueueAndWait(Command& command);
  void wait(Event& event);
  // Gives up, and returns false, once the context has spent `patience` with no command to run.
  bool waitUnlessStalled(Command& command, std::chrono::milliseconds patience);
  // Waits for the commands that the queue holds now.
  void finish(Queue& queue);
  // As in CommandGraph.
  std::vector<Ref<Command>> usersOf(const SvmAllocation& allocation);
  std::vector<Ref<Queue>> busyQueues();
  // Has the queue's commands start without delay.
  void flush(Queue& queue);
  // For a caller who polls instead of waiting.
  void ensureProgress();

  // False if its status was set before.
  bool setUserEvent(Event& event, cl_int status);
  // Calls it at once if the event has reached the trigger.
  void addCallback(EventCallback callback);

 private:
  friend class ProcessWatch;
  class HeldLock;
  // A thread that sleeps until an event has finished. Each is woken alone, since there may be many.
  struct Sleeper {
    const Event& event;
    std::condition_variable wakeUp;
    Link<Sleeper> link;
  };

  void await(Event& event, HeldLock& held, std::chrono::milliseconds* patience = nullptr);
  void sleep(Event& event, HeldLock& held, bool isTimed);
  bool handOver(Command& command, HeldLock& held);
  [[nodiscard]] Queue& run(Command& command, HeldLock& held);
  [[nodiscard]] Queue* conclude(Event& event, cl_int status, HeldLock& held);

  static bool isPosted(const Queue& queue);
  static bool isFilling(const Queue& queue);
  bool offer(Queue& queue);
  void serve(Queue& queue);
  bool mayHaveUnattended() const;
  Command* findUnattended();
  void recoverFromFork();

  // Guards the scheduling state of the context's queues, commands and events.
  std::mutex mutex_;
  Chain<Sleeper> sleepers_;
  CommandGraph graph_;
  unsigned postedQueues_ = 0;
  // A ready command may have no task, because the system refused one, or after a fork.
  std::atomic<bool> mayHaveUnattended_ = false;
  ProcessWatch watch_{*this};
};

}  // namespace weft
