#include "exec/tbb_workers.h"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/task_arena.h>

#include <atomic>
#include <chrono>
#include <memory>
#include <thread>

#include "exec/tbb_call.h"
#include "exec/try_decrement.h"
#include "os/signal_block.h"

namespace weft {
namespace {

using namespace std::chrono_literals;

// Many times what it takes to wake a worker.
constexpr auto longestWait = 1ms;

}  // namespace

class TbbWorkers::Arena : public tbb::task_arena {
 public:
  explicit Arena(unsigned workers) : task_arena(workers, /*reserved_for_masters=*/0) {}
};

TbbWorkers::TbbWorkers(unsigned limit, std::function<void()> work, std::function<void()> onEnd)
    : limit_(limit), work_(std::move(work)), onEnd_(std::move(onEnd)), available_(limit) {}

TbbWorkers::~TbbWorkers() {
  const CallIntoTbb call;
  if (call.isAllowed()) delete arena_.load();
}

TbbWorkers::Arena& TbbWorkers::arena() {
  Arena* current = arena_;
  if (current) return *current;
  auto fresh = std::make_unique<Arena>(limit_);
  return arena_.compare_exchange_strong(current, fresh.get()) ? *fresh.release() : *current;
}

bool TbbWorkers::tryBorrow(const std::shared_ptr<void>& owner) {
  using tbb::global_control;
  const CallIntoTbb call;
  // Asked for more workers than it may have, TBB prints a warning and sends none.
  if (!call.isAllowed() || available_ == 0 || cancelled_ > 0 ||
      global_control::active_value(global_control::max_allowed_parallelism) <= limit_)
    return false;
  // A request would wait in a full arena, whose workers may all be blocked.
  if (!tryDecrement(available_)) return false;
  ++expected_;
  try {
    wakeWatchdog(owner);
    const ScopedSignalBlock block;
    arena().enqueue([this, owner] { arrive(); });
    return true;
  } catch (const std::exception&) {
    ++available_;
    if (tryDecrement(expected_)) return false;
    --cancelled_;  // The watchdog was quicker, and calls `onEnd`.
    return true;
  }
}

// A worker answers any request, not only the one that brought it.
void TbbWorkers::arrive() {
  ++arrivals_;
  const bool isExpected = tryDecrement(expected_);
  if (isExpected)
    work_();
  else
    --cancelled_;
  ++available_;
  if (isExpected) onEnd_();
}

void TbbWorkers::wakeWatchdog(const std::shared_ptr<void>& owner) {
  if (isWatched_.exchange(true) || watchdog_.tryWake()) return;
  try {
    OwnThreads::start([this, owner] {
      const auto beforeSleep = [&] {
        isWatched_ = false;
        // A request may just have come that counted on this thread.
        if (expected_ > 0 && !isWatched_.exchange(true) && !watchdog_.tryWake()) isWatched_ = false;
      };
      do watch();
      while (watchdog_.sleep(beforeSleep));
    });
  } catch (...) {
    isWatched_ = false;
    throw;
  }
}

void TbbWorkers::watch() {
  while (expected_ > 0) {
    const unsigned before = arrivals_;
    std::this_thread::sleep_for(longestWait);
    if (arrivals_ != before) continue;
    const int unanswered = expected_.exchange(0);
    cancelled_ += unanswered;
    for (int i = 0; i < unanswered; ++i) onEnd_();
  }
}

}  // namespace weft
