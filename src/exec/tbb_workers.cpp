#include "exec/tbb_workers.h"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/task_arena.h>

#include <atomic>
#include <chrono>
#include <cstdlib>
#include <memory>
#include <thread>

#include "os/affinity.h"
#include "os/cpu_topology.h"
#include "os/signal_block.h"
#include "support/sanitizers.h"

namespace weft {
namespace {

using namespace std::chrono_literals;

// An exit destroys TBB's static objects, and a call into it after that ends the process.
// ThreadSanitizer cannot see how TBB hands a task over, and would report each as a race.
constinit std::atomic<bool> isClosed = WEFT_HAS_TSAN;
constinit std::atomic<unsigned> callsUnderWay = 0;

class CallIntoTbb {
 public:
  CallIntoTbb() { ++callsUnderWay; }
  ~CallIntoTbb() { --callsUnderWay; }
  static bool isAllowed() { return !isClosed; }
};

// TBB is initialised before this library, and so is destroyed after this has run.
void closeTbb() {
  isClosed = true;
  // In the child of a fork, a call that was under way never ends.
  for (int round = 0; round < 1000 && callsUnderWay > 0; ++round) std::this_thread::sleep_for(1ms);
}
[[maybe_unused]] const int closesAtExit = std::atexit(closeTbb);

}  // namespace

class TbbWorkers::Arena : public tbb::task_arena {
 public:
  explicit Arena(unsigned workers) : task_arena(workers, /*reserved_for_masters=*/0) {}
};

TbbWorkers::TbbWorkers(unsigned limit) : limit_(limit) {}

TbbWorkers::~TbbWorkers() {
  const CallIntoTbb call;
  if (CallIntoTbb::isAllowed()) delete arena_.load();
}

TbbWorkers::Arena& TbbWorkers::arena() {
  Arena* current = arena_;
  if (current) return *current;
  auto fresh = std::make_unique<Arena>(limit_);
  return arena_.compare_exchange_strong(current, fresh.get()) ? *fresh.release() : *current;
}

bool TbbWorkers::tryStart(std::function<void()> task) {
  using tbb::global_control;
  const CallIntoTbb call;
  // Asked for more workers than it may have, TBB prints a warning and sends none.
  if (!CallIntoTbb::isAllowed() ||
      global_control::active_value(global_control::max_allowed_parallelism) <= limit_)
    return false;
  const ScopedSignalBlock block;
  arena().enqueue([task = std::move(task)] {
    // The worker has inherited the mask of a thread that may be bound to one CPU.
    const ScopedAffinity affinity(cpuTopology().cpus);
    task();
  });
  return true;
}

}  // namespace weft
