#include "exec/tbb_call.h"

#include <atomic>
#include <chrono>
#include <cstdlib>
#include <thread>

#include "os/generation.h"
#include "os/process.h"
#include "support/sanitizers.h"

namespace weft {
namespace {

using namespace std::chrono_literals;

// An exit destroys TBB's static objects, and a call into it after that ends the process.
// ThreadSanitizer cannot see how TBB hands a task over, and would report each as a race.
constinit std::atomic<bool> isClosed = WEFT_HAS_TSAN;
constinit std::atomic<unsigned> callsUnderWay = 0;

// TBB's workers are gone there, and may have held its locks.
bool isChildOfFork() { return processGeneration() != firstGeneration; }

// TBB is initialised before this library, and so is destroyed after this has run.
void closeTbb() {
  isClosed = true;
  if (isChildOfFork() || hasLostThreadsToExit()) return;
  for (int round = 0; round < 1000 && callsUnderWay > 0; ++round) std::this_thread::sleep_for(1ms);
}
[[maybe_unused]] const int closesAtExit = std::atexit(closeTbb);

}  // namespace

CallIntoTbb::CallIntoTbb() {
  ++callsUnderWay;
  isAllowed_ = !isClosed && !isChildOfFork();
}

CallIntoTbb::~CallIntoTbb() { --callsUnderWay; }

}  // namespace weft
