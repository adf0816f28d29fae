#include "os/stack_switch.h"

#include <sys/mman.h>
#include <ucontext.h>

#include <atomic>
#include <exception>
#include <memory>

// AddressSanitizer defines these, and must be told of each switch.
// NOLINTBEGIN(bugprone-reserved-identifier)
extern "C" [[gnu::weak]] void __sanitizer_start_switch_fiber(void**, const void*, size_t);
extern "C" [[gnu::weak]] void __sanitizer_finish_switch_fiber(void*, const void**, size_t*);
// NOLINTEND(bugprone-reserved-identifier)

namespace weft {
namespace {

constexpr size_t guardBytes = size_t{1} << 20;
// Ordinary builds stay within this, so they find their pages still mapped.
constexpr size_t residentBytes = size_t{1} << 20;

std::atomic<std::byte*> spareStack;

struct ReturnStack {
  void operator()(std::byte* stack) const {
    madvise(stack, largeStackBytes - residentBytes, MADV_DONTNEED);
    if (std::byte* surplus = spareStack.exchange(stack)) munmap(surplus, largeStackBytes);
  }
};

std::unique_ptr<std::byte, ReturnStack> takeStack() {
  void* stack = spareStack.exchange(nullptr);
  if (!stack) {
    stack = mmap(nullptr, largeStackBytes, PROT_READ | PROT_WRITE,
                 MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
    if (stack == MAP_FAILED) return nullptr;
    mprotect(stack, guardBytes, PROT_NONE);
  }
  return {static_cast<std::byte*>(stack), {}};
}

struct Switch {
  void (*work)();
  ucontext_t caller;
  // For the sanitizer.
  const void* callerStack;
  size_t callerStackBytes;
};

thread_local Switch* current;

void arrive() {
  if (__sanitizer_finish_switch_fiber)
    __sanitizer_finish_switch_fiber(nullptr, &current->callerStack, &current->callerStackBytes);
  current->work();
}

}  // namespace

bool runOnOtherStack(void (*work)()) {
  const auto stack = takeStack();
  if (!stack) return false;
  ucontext_t callee;
  getcontext(&callee);
  callee.uc_stack = {.ss_sp = stack.get(), .ss_size = largeStackBytes};
  callee.uc_link = nullptr;
  makecontext(&callee, arrive, 0);

  Switch own{work};
  current = &own;
  void* sanitizerState = nullptr;
  if (__sanitizer_start_switch_fiber)
    __sanitizer_start_switch_fiber(&sanitizerState, stack.get(), largeStackBytes);
  swapcontext(&own.caller, &callee);
  if (__sanitizer_finish_switch_fiber)
    __sanitizer_finish_switch_fiber(sanitizerState, nullptr, nullptr);
  current = nullptr;
  return true;
}

void leaveOtherStack() {
  if (__sanitizer_start_switch_fiber)
    __sanitizer_start_switch_fiber(nullptr, current->callerStack, current->callerStackBytes);
  setcontext(&current->caller);
  std::terminate();
}

}  // namespace weft
