#include "os/fork_delay.h"

#include <array>
#include <atomic>
#include <chrono>
#include <thread>

#include "os/process.h"

namespace weft {
namespace {

using namespace std::chrono_literals;

// Counts threads that delay forks. There are many, so that threads seldom share a cache line.
struct alignas(64) Counter {
  std::atomic<unsigned> threads;
};

constinit std::array<Counter, 64> counters{};
constinit std::atomic<unsigned> nextCounter = 0;
alignas(64) constinit std::atomic<unsigned> forksUnderWay = 0;

struct ThreadState {
  Counter* counter;
  unsigned depth;
};
thread_local ThreadState own;

// Polling leaves the child nothing to mend, as a list of sleepers would.
void sleepBriefly() { std::this_thread::sleep_for(20us); }

// What the calling thread adds to the counter, apart from a fork of its own.
unsigned ownShareOf(const Counter& counter) { return &counter == own.counter && own.depth > 1; }

// The added depth lets this thread's other fork handlers use the driver.
void beforeFork() {
  ++own.depth;
  ++forksUnderWay;
  for (const Counter& counter : counters)
    while (counter.threads > ownShareOf(counter)) sleepBriefly();
}

void afterForkInParent() {
  --forksUnderWay;
  --own.depth;
}

void afterForkInChild() {
  // Another thread may have counted itself, and been about to step back.
  for (Counter& counter : counters) counter.threads = ownShareOf(counter);
  forksUnderWay = 0;
  --own.depth;
}

// Before the driver's other handlers, so that beforeFork runs after theirs.
[[gnu::constructor(101)]] void watchForForks() {
  callAtFork(beforeFork, afterForkInParent, afterForkInChild);
}

}  // namespace

void delayForks() noexcept {
  ThreadState& state = own;
  if (state.depth++ > 0) return;
  if (!state.counter) state.counter = &counters[nextCounter++ % counters.size()];
  std::atomic<unsigned>& threads = state.counter->threads;
  for (++threads; forksUnderWay > 0; ++threads) {
    --threads;
    while (forksUnderWay > 0) sleepBriefly();
  }
}

void allowForks() noexcept {
  ThreadState& state = own;
  if (--state.depth == 0) state.counter->threads.fetch_sub(1, std::memory_order_release);
}

unsigned forkDelayDepth() noexcept { return own.depth; }

}  // namespace weft
