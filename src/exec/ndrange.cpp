#include "exec/ndrange.h"

#include <algorithm>
#include <thread>

#include "exec/grid.h"
#include "exec/ordered_groups.h"
#include "exec/shared_loop.h"
#include "exec/stopwatch.h"
#include "support/default_float_state.h"

namespace weft {
namespace {

// In nanoseconds. Sharing a loop with threads that are awake costs about a thousand.
constexpr float worthAThread = 2'000;
constexpr float worthSharing = 2 * worthAThread;
constexpr float shortestChunk = 2'500;
constexpr float worthIdleLanes = 200'000;
constexpr size_t mostChunksPerThread = 64;
static_assert(mostChunksPerThread >= SharedLoop::fewestChunksForTbb);
// Reading the clock takes as long as a brief launch does, so only one in so many is timed.
constexpr unsigned briefLaunchesPerTiming = 32;

class KernelRun {
 public:
  KernelRun(Executor& executor, const KernelCall& call) : executor_(executor), call_(call) {}

  void runBox(const Box& box) {
    if (!call_.run(box)) lackedScratch_ = true;
  }
  // Takes an estimate of the time that one thread would need for the whole box, and returns a
  // measure of it, or zero.
  float runAll(float estimate);

  void checkScratch() const {
    if (lackedScratch_) call_.failForMemory();
  }

 private:
  // These three return what runAll does.
  float startAlone();
  float share(float estimate);
  float shareCells(const Grid& grid, size_t begin, size_t chunks);
  void runCells(const Grid& grid, size_t begin, size_t end);
  size_t threadsFor(float estimate) const;
  size_t chunksFor(float estimate) const;

  Executor& executor_;
  const KernelCall& call_;
  std::atomic<bool> lackedScratch_ = false;
};

void KernelRun::runCells(const Grid& grid, size_t begin, size_t end) {
  const DefaultFloatState floatState(call_.floatUnits());
  grid.forEachBox(begin, end, [&](const Box& box) { runBox(box); });
  call_.releaseMemory();
}

size_t KernelRun::threadsFor(float estimate) const {
  return std::clamp<float>(estimate / worthAThread, 1, executor_.concurrency());
}

size_t KernelRun::chunksFor(float estimate) const {
  const size_t threads = threadsFor(estimate);
  if (threads == 1) return 1;
  const float each = std::clamp<float>(estimate / shortestChunk / threads, 1, mostChunksPerThread);
  return threads * static_cast<size_t>(each);
}

float KernelRun::shareCells(const Grid& grid, size_t begin, size_t chunks) {
  const size_t cells = grid.cells() - begin;
  chunks = std::min(chunks, cells);
  const size_t each = cells / chunks;
  const size_t spare = cells % chunks;
  const auto boundary = [&](size_t chunk) { return begin + chunk * each + chunk * spare / chunks; };

  // Only the owner's chunks are timed, so that no cache line passes between threads for it.
  const std::thread::id owner = std::this_thread::get_id();
  struct alignas(128) {
    float nanoseconds = 0;
    size_t cells = 0;
  } timed;
  executor_.forEachChunk(chunks, [&](uint32_t chunk) {
    const size_t first = boundary(chunk);
    const size_t last = boundary(chunk + 1);
    if (std::this_thread::get_id() != owner) return runCells(grid, first, last);
    const Stopwatch stopwatch;
    runCells(grid, first, last);
    timed.nanoseconds += stopwatch.nanoseconds();
    timed.cells += last - first;
  });
  return timed.cells == 0 ? 0 : timed.nanoseconds / timed.cells * grid.cells();
}

// New arguments can make a short kernel long, so a launch that would leave threads out first checks
// its estimate.
float KernelRun::runAll(float estimate) {
  const size_t threads = threadsFor(estimate);
  const bool startsAlone =
      estimate < worthSharing ||
      (threads < executor_.concurrency() && threads < Grid(call_.box, call_.variant.grain).cells());
  if (!startsAlone) return share(estimate);
  if (!executor_.isPinned()) return startAlone();
  // On a sub-device, even a short launch has to move to the right CPUs.
  float measured = 0;
  executor_.runHere([&] { measured = startAlone(); });
  return measured;
}

// Runs growing samples, until one is long enough to tell that the rest is worth sharing. The first
// is small beside a thread's share, so little is lost if the launch turns out to be very long.
float KernelRun::startAlone() {
  const Grid grid(call_.box, call_.variant.grain);
  const size_t cells = grid.cells();
  const Stopwatch stopwatch;
  size_t done = 0;
  for (size_t end = divideRoundingUp(cells, 4 * executor_.concurrency());;) {
    runCells(grid, done, end);
    done = end;
    const float elapsed = stopwatch.nanoseconds();
    if (done == cells) return elapsed;
    if (elapsed > worthAThread) return shareCells(grid, done, chunksFor(elapsed / done * cells));
    end = done > cells / 8 ? cells : 8 * done;
  }
}

float KernelRun::share(float estimate) {
  const size_t chunks = chunksFor(estimate);
  Size3 cell = call_.variant.grain;
  if (Grid(call_.box, cell).rows() >= 4 * chunks) cell[0] = extentOf(call_.box)[0];
  if (estimate > worthIdleLanes)
    for (int d = 2; d >= 0; --d)
      while (cell[d] > 1 && Grid(call_.box, cell).cells() < executor_.concurrency()) cell[d] /= 2;
  return shareCells(Grid(call_.box, cell), 0, chunks);
}

bool isDueForTiming(Pace& pace) {
  const unsigned count = pace.briefLaunches.load(std::memory_order_relaxed);
  pace.briefLaunches.store(count + 1, std::memory_order_relaxed);
  return count % briefLaunchesPerTiming == 0;
}

}  // namespace

uint32_t expectedNanoseconds(const Pace& pace, size_t items) {
  constexpr uint64_t middling = 20'000;
  const uint64_t known = pace.picosecondsPerItem.load(std::memory_order_relaxed);
  uint64_t total = 0;
  if (__builtin_mul_overflow(known > 0 ? known : middling, items, &total)) return UINT32_MAX;
  return std::min<uint64_t>(total / 1000, UINT32_MAX);
}

bool isBrief(const Pace& pace, size_t items) {
  // The pace may be that of items that returned at once, which they need not do again.
  constexpr size_t mostItems = 8192;
  constexpr uint32_t limit = worthSharing;
  return items <= mostItems && pace.picosecondsPerItem.load(std::memory_order_relaxed) > 0 &&
         expectedNanoseconds(pace, items) < limit;
}

void runKernel(Executor& executor, const KernelCall& call, Pace& pace) {
  if (call.keepsOrderOfGroups) return runGroupsInOrder(executor, call);
  // The estimates below must not trap either.
  const DefaultFloatState floatState(call.floatUnits());
  KernelRun run(executor, call);
  if (call.sharing == Sharing::never ||
      (call.sharing == Sharing::unlikely && !isDueForTiming(pace))) {
    run.runBox(call.box);
    call.releaseMemory();
    return run.checkScratch();
  }

  float items = volume(extentOf(call.box));
  if (call.variant.unit == Variant::Unit::workGroup) items *= volume(call.launch.localSize);
  const float known = pace.picosecondsPerItem.load(std::memory_order_relaxed) / 1e3F;
  // A kernel that has never run is taken to be long: that is the cheaper mistake.
  const float estimate =
      known > 0 ? known * items : std::max(items, executor.concurrency() * worthIdleLanes);
  const float measured = run.runAll(estimate);
  run.checkScratch();
  if (measured > 0)
    pace.picosecondsPerItem.store(std::max(measured / items * 1e3F, 1.0F),
                                  std::memory_order_relaxed);
}

}  // namespace weft
