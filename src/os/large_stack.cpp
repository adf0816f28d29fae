// Switches stacks rather than threads: a new thread would wait for a core, and would allocate from
// a cold malloc arena.
#include "os/large_stack.h"

#include <atomic>
#include <cfenv>
#include <exception>

#include "os/fork_delay.h"
#include "os/stack_switch.h"
#include "support/error.h"

namespace weft {
namespace {

constexpr size_t largestBlock = size_t{1} << 30;

struct Job {
  size_t depth() const {
    return stackTop - static_cast<const std::byte*>(__builtin_frame_address(0));
  }

  const std::function<void()>& work;
  const std::byte* stackTop;  // Null until it has started.
  std::exception_ptr exception;
  const char* excess;  // Why watchAllocation ended it. An exception would need an allocation.
};

thread_local Job* currentJob;
// Of all threads. It is quicker to read than a thread's own variable.
alignas(64) constinit std::atomic<unsigned> jobCount = 0;

void runCurrentJob() {
  currentJob->stackTop = static_cast<const std::byte*>(__builtin_frame_address(0));
  try {
    currentJob->work();
  } catch (...) {
    currentJob->exception = std::current_exception();
  }
  leaveOtherStack();
}

}  // namespace

void onLargeStack(const std::function<void()>& work) {
  if (currentJob) {
    work();
    return;
  }
  Job job{work};

  std::fenv_t hostEnvironment;
  std::fegetenv(&hostEnvironment);
  std::fesetenv(FE_DFL_ENV);

  const unsigned delaysBefore = forkDelayDepth();
  ++jobCount;
  currentJob = &job;
  const bool hasRun = runOnOtherStack(runCurrentJob);
  currentJob = nullptr;
  --jobCount;
  // A job that was abandoned may have been delaying forks.
  while (forkDelayDepth() > delaysBefore) allowForks();

  std::fesetenv(&hostEnvironment);
  require(hasRun, CL_OUT_OF_HOST_MEMORY, "there is no room for the compiler's stack");
  if (job.excess) fail(CL_OUT_OF_RESOURCES, "{}", job.excess);
  if (job.exception) std::rethrow_exception(job.exception);
}

void abandonLargeStack(std::exception_ptr exception) {
  if (!currentJob) std::rethrow_exception(exception);
  currentJob->exception = std::move(exception);
  leaveOtherStack();
}

void watchAllocation(size_t bytes) noexcept {
  Job* job = currentJob;
  if (!job || !job->stackTop) return;
  if (bytes > largestBlock) job->excess = "the compiler would need a block of more than 1 GiB";
  if (job->depth() > largeStackBytes / 2)
    job->excess = "the program is nested too deeply to compile";
  if (job->excess) leaveOtherStack();
}

bool isOnLargeStack() noexcept {
  return jobCount.load(std::memory_order_relaxed) > 0 && currentJob;
}

size_t largeStackDepth() { return currentJob ? currentJob->depth() : 0; }

}  // namespace weft
