#include "support/generation.h"

#include <pthread.h>

#include <atomic>

namespace weft {

unsigned processGeneration() {
  static constinit std::atomic<unsigned> generation = firstGeneration;
  [[maybe_unused]] static const int status = pthread_atfork(nullptr, nullptr, [] { ++generation; });
  return generation.load(std::memory_order_relaxed);
}

}  // namespace weft
