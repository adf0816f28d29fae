#include "os/sampling.h"

#include <ucontext.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <ctime>
#include <random>

#include "os/generation.h"
#include "os/process.h"

namespace weft {

constinit std::atomic<bool> hasSampledCode = false;

namespace {

// A list that only grows, so that a signal's handler can read it.
struct Code {
  bool holds(uintptr_t address) const { return address - begin < size; }

  uintptr_t begin;
  size_t size;
  const Code* older;
};

constinit std::atomic<const Code*> newestCode = nullptr;

// Samples fill the slots in a circle, and a slot that has been read is zero. A launch that is too
// long for them keeps its last ones.
constinit std::array<std::atomic<uint64_t>, 1 << 17> slots{};
constinit std::atomic<size_t> added = 0;
constinit std::atomic<size_t> taken = 0;

// The C library and other runtimes take theirs from the ends of the range.
int samplingSignal() { return SIGRTMAX - 7; }

void maskSignal(int how) {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, samplingSignal());
  pthread_sigmask(how, &signals, nullptr);
}

struct SampledThread {
  ~SampledThread() {
    maskSignal(SIG_BLOCK);
    if (hasTimer()) timer_delete(timer);
  }

  // The child of a fork inherits none.
  bool hasTimer() const { return generation == processGeneration(); }

  void createTimer() {
    sigevent event{};
    event.sigev_notify = SIGEV_THREAD_ID;
    event.sigev_signo = samplingSignal();
    event.sigev_value.sival_ptr = this;
    event._sigev_un._tid = threadId();
    isArmed = false;
    if (timer_create(CLOCK_MONOTONIC, &event, &timer) == 0) generation = processGeneration();
  }

  // A fixed period could fall into step with a loop, and would never reach a brief launch.
  void arm() {
    constexpr long longestNanoseconds = 1'000'000;
    const itimerspec once = {.it_value = {0, 1 + static_cast<long>(random() % longestNanoseconds)}};
    isArmed = true;
    timer_settime(timer, 0, &once, nullptr);
  }

  timer_t timer{};
  unsigned generation = 0;
  std::minstd_rand random;
  std::atomic<bool> isArmed = false;
  std::atomic<uintptr_t> entry = 0;  // Zero outside generated code.
  std::atomic<const uintptr_t*> stackEnd = nullptr;
};

thread_local SampledThread thisThread;

struct Registers {
  uintptr_t instruction, stack, link;
};

Registers registersIn(const mcontext_t& context) {
#ifdef __aarch64__
  return {context.pc, context.sp, context.regs[30]};
#else
  return {static_cast<uintptr_t>(context.gregs[REG_RIP]),
          static_cast<uintptr_t>(context.gregs[REG_RSP]), 0};
#endif
}

// Generated code has no tables for unwinding. So the nearest word on the stack that points into it
// is taken for the return address. Zero if there is none.
__attribute__((no_sanitize("address"))) uintptr_t placeIn(const Code& code, const Registers& at,
                                                          const uintptr_t* stackEnd) {
  if (code.holds(at.instruction)) return at.instruction;
  if (code.holds(at.link)) return at.link - 1;
  constexpr size_t deepestWords = 1024;
  // NOLINTNEXTLINE(performance-no-int-to-ptr): it is a register.
  const auto* word = reinterpret_cast<const uintptr_t*>(at.stack);
  for (const uintptr_t* end = std::min(word + deepestWords, stackEnd); word < end; ++word)
    if (code.holds(*word)) return *word - 1;
  return 0;
}

void takeSample(int, siginfo_t* info, void* context) {
  if (info->si_code != SI_TIMER) return;
  auto& thread = *static_cast<SampledThread*>(info->si_value.sival_ptr);
  thread.isArmed = false;
  if (thread.entry == 0) return;
  const Code* code = newestCode;
  while (code && !code->holds(thread.entry)) code = code->older;
  const Registers at = registersIn(static_cast<ucontext_t*>(context)->uc_mcontext);
  if (const uintptr_t place = code ? placeIn(*code, at, thread.stackEnd) : 0)
    slots[added++ % slots.size()] = place;
  const int error = errno;
  thread.arm();
  errno = error;
}

bool installHandler() {
  struct sigaction action{};
  if (isTraced() || sigaction(samplingSignal(), nullptr, &action) != 0 ||
      action.sa_handler != SIG_DFL)
    return false;
  action.sa_sigaction = takeSample;
  action.sa_flags = SA_SIGINFO | SA_RESTART;
  return sigaction(samplingSignal(), &action, nullptr) == 0;
}

}  // namespace

void addSampledCode(std::span<const std::byte> code) {
  static const bool isInstalled = installHandler();
  if (!isInstalled) return;
  auto* entry = new Code{reinterpret_cast<uintptr_t>(code.data()), code.size(), newestCode};
  while (!newestCode.compare_exchange_weak(entry->older, entry)) {
  }
  hasSampledCode = true;
}

ScopedSampling::ScopedSampling(const void* entry, const void* stackEnd) {
  SampledThread& thread = thisThread;
  if (!thread.hasTimer()) thread.createTimer();
  // A signal that has been waiting comes now, and is no sample.
  maskSignal(SIG_UNBLOCK);
  thread.stackEnd = static_cast<const uintptr_t*>(stackEnd);
  thread.entry = reinterpret_cast<uintptr_t>(entry);
  if (thread.hasTimer() && !thread.isArmed) thread.arm();
}

ScopedSampling::~ScopedSampling() {
  thisThread.entry = 0;
  maskSignal(SIG_BLOCK);
}

std::vector<uint64_t> takeSamples() {
  const size_t end = added;
  size_t next = std::max(taken.exchange(end), end - std::min(end, slots.size()));
  std::vector<uint64_t> samples;
  for (; next < end; ++next)
    if (const uint64_t place = slots[next % slots.size()].exchange(0)) samples.push_back(place);
  return samples;
}

}  // namespace weft
