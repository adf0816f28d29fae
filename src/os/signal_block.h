// Surrounds the creation of a thread.
#pragma once

#include <csignal>

namespace weft {

#ifdef _WIN32
// Windows sends a thread no signals.
struct [[maybe_unused]] ScopedSignalBlock {};
#else
// A thread inherits its creator's mask, and the application's signals are not for ours to take.
class ScopedSignalBlock {
 public:
  ScopedSignalBlock() {
    sigset_t blocked;
    sigfillset(&blocked);
    for (const int own : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGPROF})
      sigdelset(&blocked, own);
    pthread_sigmask(SIG_BLOCK, &blocked, &previous_);
  }
  ~ScopedSignalBlock() { pthread_sigmask(SIG_SETMASK, &previous_, nullptr); }

 private:
  sigset_t previous_;
};
#endif

}  // namespace weft
