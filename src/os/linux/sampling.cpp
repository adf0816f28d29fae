// Samples by timers and a real-time signal. The signal stays blocked while a thread is outside
// generated code, so it interrupts no call of the application's.
#include "os/sampling.h"

#include <ucontext.h>

#include <cerrno>
#include <csignal>
#include <ctime>
#include <random>

#include "os/generation.h"
#include "os/process.h"
#include "os/samples.h"

namespace weft {

namespace {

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

Registers registersIn(const mcontext_t& context) {
#ifdef __aarch64__
  return {context.pc, context.sp, context.regs[30]};
#else
  return {static_cast<uintptr_t>(context.gregs[REG_RIP]),
          static_cast<uintptr_t>(context.gregs[REG_RSP]), 0};
#endif
}

void takeSample(int, siginfo_t* info, void* context) {
  if (info->si_code != SI_TIMER) return;
  auto& thread = *static_cast<SampledThread*>(info->si_value.sival_ptr);
  thread.isArmed = false;
  if (thread.entry == 0) return;
  addSample(thread.entry, registersIn(static_cast<ucontext_t*>(context)->uc_mcontext),
            thread.stackEnd);
  const int error = errno;
  thread.arm();
  errno = error;
}

}  // namespace

bool startSampling() {
  struct sigaction action{};
  if (isTraced() || sigaction(samplingSignal(), nullptr, &action) != 0 ||
      action.sa_handler != SIG_DFL)
    return false;
  action.sa_sigaction = takeSample;
  action.sa_flags = SA_SIGINFO | SA_RESTART;
  return sigaction(samplingSignal(), &action, nullptr) == 0;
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

}  // namespace weft
