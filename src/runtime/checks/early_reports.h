// Sends a launch's findings while it still runs, since it may never end.
#pragma once

#include <functional>
#include <mutex>
#include <thread>

namespace weft {

class EarlyReports {
 public:
  // `send` gets what to call if a debugger is to stop, and may be called from any thread.
  using Send = std::function<void(void (*stop)())>;

  EarlyReports(Send send, bool isForDebugger)
      : send_(std::move(send)), isForDebugger_(isForDebugger) {}

  // Called by the thread that has found something. Under a debugger that is sent at once. Otherwise
  // it waits a second, by which time most launches have ended and know their first faulty item.
  void noteFinding() noexcept;
  // Once no thread runs the launch.
  void end() { timer_ = {}; }

 private:
  Send send_;
  bool isForDebugger_;
  std::mutex mutex_;
  std::jthread timer_;
};

}  // namespace weft
