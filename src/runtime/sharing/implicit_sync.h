// Keeps a thread's calls of a graphics API behind its releases of that API's objects, and with
// Direct3D behind its acquires too.
//
// The API cannot be told to wait for OpenCL, so the thread itself waits. A release may depend on a
// user event that this very thread is going to set, which cannot be told from one that another
// thread is about to set. So the wait is put off when the context has had nothing to run for a
// while, and is resumed when the thread sets a user event.
#pragma once

#include <atomic>
#include <chrono>
#include <thread>
#include <vector>

#include "os/fork_delay.h"
#include "runtime/commands/command.h"

namespace weft::sharing {

class ImplicitSync {
 public:
  // For the thread that has enqueued the release.
  void await(Command& release);
  // Its two halves. The first is false if the context has stalled.
  bool waitFor(Command& command) const { return waitFor(command, patience_); }
  void postpone(Command& release);
  // For any thread that has set a user event.
  void resume();
  // A fence passes by itself, so no wait is put off while one is pending.
  void countPendingFences(int change) { pendingFences_ += change; }

 private:
  struct Postponed {
    Ref<Command> release;
    std::thread::id thread;
  };

  // The patience shrinks while threads set the events of their own releases, and so waste it.
  static constexpr std::chrono::milliseconds fullPatience{512};
  static constexpr std::chrono::milliseconds leastPatience{4};

  bool waitFor(Command& release, std::chrono::milliseconds patience) const;
  static void CL_CALLBACK forget(cl_event release, cl_int status, void* self);

  std::atomic<int> pendingFences_ = 0;
  std::atomic<std::chrono::milliseconds> patience_ = fullPatience;
  BriefMutex mutex_;
  std::vector<Postponed> postponed_;  // Oldest first.
};

}  // namespace weft::sharing
