#include "os/generation.h"

#include <atomic>

#include "os/process.h"

namespace weft {
namespace {

constinit std::atomic<unsigned> generation = firstGeneration;
[[maybe_unused]] const bool watchesForks = callAtFork(nullptr, nullptr, [] { ++generation; });

}  // namespace

unsigned processGeneration() { return generation.load(std::memory_order_relaxed); }

}  // namespace weft
