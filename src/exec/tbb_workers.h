// Workers borrowed from oneTBB, which the application may be using too.
//
// The application's own tasks may keep oneTBB's workers for any time, so a thread of ours watches
// the requests, and cancels those that go unanswered.
#pragma once

#include <atomic>
#include <functional>
#include <memory>

#include "exec/own_threads.h"

namespace weft {

class TbbWorkers {
 public:
  // At most `limit` run `work` at once. oneTBB is not touched until the first is asked for.
  TbbWorkers(unsigned limit, std::function<void()> work, std::function<void()> onEnd);
  ~TbbWorkers();

  // Asks for a worker. `onEnd` follows once, after its `work` or in place of it. `owner` keeps this
  // object alive. False if oneTBB has none to give: all are borrowed, an earlier one has yet to
  // come, the application holds it to fewer threads, or it may not be called.
  bool tryBorrow(const std::shared_ptr<void>& owner);
  // Lets the watching thread end.
  void stop() { watchdog_.stop(); }

 private:
  class Arena;

  Arena& arena();
  void arrive();
  void wakeWatchdog(const std::shared_ptr<void>& owner);
  void watch();

  const unsigned limit_;
  const std::function<void()> work_;
  const std::function<void()> onEnd_;
  std::atomic<Arena*> arena_ = nullptr;

  std::atomic<unsigned> available_;
  // Each task in the arena that has yet to start is counted in one of these two.
  std::atomic<int> expected_ = 0;
  std::atomic<int> cancelled_ = 0;
  std::atomic<unsigned> arrivals_ = 0;
  std::atomic<bool> isWatched_ = false;
  OwnThreads watchdog_;
};

}  // namespace weft
