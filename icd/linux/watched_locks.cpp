// The linker sends this library's one-time initialisations and locks here, and so those of Clang
// and LLVM. A fork waits for them, or its child would find them half done and locked for ever.
#include <pthread.h>

#include "os/fork_delay.h"
#include "os/large_stack.h"

namespace {

// Only the compiler's locks are watched. The driver's own see to forks themselves, and some of
// those are held for long.
template <class Lock>
int acquire(int (*function)(Lock*), Lock* lock) {
  if (!weft::isOnLargeStack()) return function(lock);
  weft::delayForks();
  const int error = function(lock);
  if (error != 0) weft::allowForks();
  return error;
}

template <class Lock>
int release(int (*function)(Lock*), Lock* lock) {
  const int error = function(lock);
  if (weft::isOnLargeStack()) weft::allowForks();
  return error;
}

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier)
extern "C" {

// A function's static variable. The first is nonzero if the caller is to initialise it, and then
// one of the others follows.
int __real___cxa_guard_acquire(void* guard);
int __wrap___cxa_guard_acquire(void* guard) {
  weft::delayForks();
  const int isFirst = __real___cxa_guard_acquire(guard);
  if (!isFirst) weft::allowForks();
  return isFirst;
}

void __real___cxa_guard_release(void* guard);
void __wrap___cxa_guard_release(void* guard) {
  __real___cxa_guard_release(guard);
  weft::allowForks();
}

void __real___cxa_guard_abort(void* guard);
void __wrap___cxa_guard_abort(void* guard) {
  __real___cxa_guard_abort(guard);
  weft::allowForks();
}

// std::call_once.
int __real_pthread_once(pthread_once_t* flag, void (*function)());
int __wrap_pthread_once(pthread_once_t* flag, void (*function)()) {
  const weft::ScopedForkDelay delay;
  return __real_pthread_once(flag, function);
}

#define WATCH(name, Lock, action) \
  int __real_##name(Lock*);       \
  int __wrap_##name(Lock* lock) { return action(__real_##name, lock); }  // NOLINT(*-parentheses)

WATCH(pthread_mutex_lock, pthread_mutex_t, acquire)
WATCH(pthread_mutex_trylock, pthread_mutex_t, acquire)
WATCH(pthread_mutex_unlock, pthread_mutex_t, release)
WATCH(pthread_rwlock_rdlock, pthread_rwlock_t, acquire)
WATCH(pthread_rwlock_wrlock, pthread_rwlock_t, acquire)
WATCH(pthread_rwlock_unlock, pthread_rwlock_t, release)
}
// NOLINTEND(bugprone-reserved-identifier)
