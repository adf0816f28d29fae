// Cleaning up after a thread whose thread_local variables have no destructors. Those must have
// none if they are to serve calls that come from the application's own destructors.
#pragma once

#include <pthread.h>

namespace weft {

// Has the calling thread run `CleanUp` when it ends, once however often it asks.
template <void (*CleanUp)()>
void callAtThreadExit() noexcept {
  static pthread_key_t key;
  static const bool hasKey = pthread_key_create(&key, [](void*) { CleanUp(); }) == 0;
  if (hasKey) pthread_setspecific(key, &key);
}

}  // namespace weft
