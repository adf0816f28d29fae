// Switches stacks rather than threads: a new thread would wait for a core, and would allocate from
// a cold malloc arena.
#include "os/large_stack.h"

#include <sys/mman.h>
#include <ucontext.h>

#include <atomic>
#include <cfenv>
#include <exception>
#include <memory>

#include "os/fork_delay.h"
#include "support/error.h"

// AddressSanitizer defines these, and must be told of each switch.
// NOLINTBEGIN(bugprone-reserved-identifier)
extern "C" [[gnu::weak]] void __sanitizer_start_switch_fiber(void**, const void*, size_t);
extern "C" [[gnu::weak]] void __sanitizer_finish_switch_fiber(void*, const void**, size_t*);
// NOLINTEND(bugprone-reserved-identifier)

namespace weft {
namespace {

constexpr size_t stackBytes = size_t{256} << 20;
constexpr size_t guardBytes = size_t{1} << 20;
// Ordinary builds stay within this, so they find their pages still mapped.
constexpr size_t residentBytes = size_t{1} << 20;
constexpr size_t largestBlock = size_t{1} << 30;

std::atomic<std::byte*> spareStack;

struct ReturnStack {
  void operator()(std::byte* stack) const {
    madvise(stack, stackBytes - residentBytes, MADV_DONTNEED);
    if (std::byte* surplus = spareStack.exchange(stack)) munmap(surplus, stackBytes);
  }
};

std::unique_ptr<std::byte, ReturnStack> takeStack() {
  void* stack = spareStack.exchange(nullptr);
  if (!stack) {
    stack = mmap(nullptr, stackBytes, PROT_READ | PROT_WRITE,
                 MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
    require(stack != MAP_FAILED, CL_OUT_OF_HOST_MEMORY,
            "there is no room for the compiler's stack");
    mprotect(stack, guardBytes, PROT_NONE);
  }
  return {static_cast<std::byte*>(stack), {}};
}

struct Job {
  size_t depth() const {
    return stackTop - static_cast<const std::byte*>(__builtin_frame_address(0));
  }

  const std::function<void()>& work;
  const std::byte* stackTop;
  std::exception_ptr exception;
  const char* excess;  // Why watchAllocation ended it. An exception would need an allocation.
  ucontext_t caller;
  // For the sanitizer.
  const void* callerStack;
  size_t callerStackBytes;
};

thread_local Job* currentJob;
// Of all threads. It is quicker to read than a thread's own variable.
alignas(64) constinit std::atomic<unsigned> jobCount = 0;

[[noreturn]] void returnToCaller() {
  if (__sanitizer_start_switch_fiber)
    __sanitizer_start_switch_fiber(nullptr, currentJob->callerStack, currentJob->callerStackBytes);
  setcontext(&currentJob->caller);
  std::terminate();
}

void runCurrentJob() {
  if (__sanitizer_finish_switch_fiber)
    __sanitizer_finish_switch_fiber(nullptr, &currentJob->callerStack,
                                    &currentJob->callerStackBytes);
  try {
    currentJob->work();
  } catch (...) {
    currentJob->exception = std::current_exception();
  }
  returnToCaller();
}

}  // namespace

void onLargeStack(const std::function<void()>& work) {
  if (currentJob) {
    work();
    return;
  }
  const auto stack = takeStack();
  Job job{work, stack.get() + stackBytes};

  std::fenv_t hostEnvironment;
  std::fegetenv(&hostEnvironment);
  std::fesetenv(FE_DFL_ENV);

  ucontext_t callee;
  getcontext(&callee);
  callee.uc_stack = {.ss_sp = stack.get(), .ss_size = stackBytes};
  callee.uc_link = nullptr;
  makecontext(&callee, runCurrentJob, 0);

  const unsigned delaysBefore = forkDelayDepth();
  ++jobCount;
  currentJob = &job;
  void* sanitizerState = nullptr;
  if (__sanitizer_start_switch_fiber)
    __sanitizer_start_switch_fiber(&sanitizerState, stack.get(), stackBytes);
  swapcontext(&job.caller, &callee);
  if (__sanitizer_finish_switch_fiber)
    __sanitizer_finish_switch_fiber(sanitizerState, nullptr, nullptr);
  currentJob = nullptr;
  --jobCount;
  // A job that was abandoned may have been delaying forks.
  while (forkDelayDepth() > delaysBefore) allowForks();

  std::fesetenv(&hostEnvironment);
  if (job.excess) fail(CL_OUT_OF_RESOURCES, "{}", job.excess);
  if (job.exception) std::rethrow_exception(job.exception);
}

void abandonLargeStack(std::exception_ptr exception) {
  if (!currentJob) std::rethrow_exception(exception);
  currentJob->exception = std::move(exception);
  returnToCaller();
}

void watchAllocation(size_t bytes) noexcept {
  Job* job = currentJob;
  if (!job) return;
  if (bytes > largestBlock) job->excess = "the compiler would need a block of more than 1 GiB";
  if (job->depth() > stackBytes / 2) job->excess = "the program is nested too deeply to compile";
  if (job->excess) returnToCaller();
}

bool isOnLargeStack() noexcept {
  return jobCount.load(std::memory_order_relaxed) > 0 && currentJob;
}

size_t largeStackDepth() { return currentJob ? currentJob->depth() : 0; }

}  // namespace weft
