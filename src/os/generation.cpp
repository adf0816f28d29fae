#include "os/generation.h"

#include <pthread.h>

#include <atomic>

namespace weft {
namespace {

constinit std::atomic<unsigned> generation = firstGeneration;
[[maybe_unused]] const int watchesForks = pthread_atfork(nullptr, nullptr, [] { ++generation; });

}  // namespace

unsigned processGeneration() { return generation.load(std::memory_order_relaxed); }

}  // namespace weft
