// Times the same loops and tasks on Weft's thread pool and on oneTBB's scheduler.
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <cstdio>
#include <thread>
#include <vector>

#include "exec/executor.h"
#include "exec/stopwatch.h"

namespace {

using namespace std::chrono_literals;
using weft::Stopwatch;

void stayBusy(float microseconds) {
  for (const Stopwatch stopwatch; stopwatch.nanoseconds() < 1e3F * microseconds;) {
  }
}

// The median, in microseconds. Before each call, the host works alone for `pause` of them.
float timeOf(float pause, weft::FunctionRef<void()> work) {
  std::this_thread::sleep_for(5ms);  // The other scheduler's workers fall asleep.
  std::vector<float> times;
  for (const Stopwatch total; total.nanoseconds() < 40e6F;) {
    stayBusy(pause);
    const Stopwatch stopwatch;
    work();
    times.push_back(stopwatch.nanoseconds() / 1e3F);
  }
  std::ranges::sort(times);
  return times[times.size() / 2];
}

// Updates an array in place, as a simple kernel does.
struct Loop {
  [[gnu::noinline]] void run(uint32_t chunk) {
    const size_t each = values.size() / chunks;
    for (float& value : std::span(values).subspan(chunk * each, each)) value = value * 0.5F + 1;
  }

  std::vector<float> values;
  uint32_t chunks;
};

void compareLoops(weft::Executor& executor, tbb::task_arena& arena, float length, float pause) {
  Loop sample = {std::vector<float>(1 << 16), 1};
  const size_t count = length / timeOf(0, [&] { sample.run(0); }) * sample.values.size();
  // As a launch is cut: into chunks of 2.5 microseconds, and at least one for each thread.
  const uint32_t threads = executor.concurrency();
  Loop loop = {std::vector<float>(count), threads * std::max<uint32_t>(length / 2.5F / threads, 1)};
  const auto body = [&](uint32_t chunk) { loop.run(chunk); };
  const auto onTbb = [&](auto&& partitioner) {
    return timeOf(pause, [&] {
      arena.execute([&] { tbb::parallel_for(0U, loop.chunks, body, partitioner); });
    });
  };
  std::printf("%6.0f %6.0f %8.2f", length, pause,
              timeOf(pause, [&] { executor.forEachChunk(loop.chunks, body); }));
  std::printf(" %8.2f", onTbb(tbb::auto_partitioner()));
  std::printf(" %8.2f", onTbb(tbb::affinity_partitioner()));
  std::printf(" %8.2f\n", onTbb(tbb::static_partitioner()));
}

// A loop that a task starts while the application sleeps, as it does when it waits for a callback.
void compareUnattendedLoops(weft::Executor& executor) {
  constexpr uint32_t chunks = 128;
  const auto body = [](uint32_t) { stayBusy(10); };
  std::atomic<bool> isDone = false;
  const auto finish = [&] { isDone = true, isDone.notify_one(); };
  const auto timeFrom = [&](weft::FunctionRef<void()> start) {
    return timeOf(0, [&] { isDone = false, start(), isDone.wait(false); });
  };
  tbb::task_arena arena(executor.concurrency(), /*reserved_for_masters=*/0);
  const float own =
      timeFrom([&] { executor.post([&] { executor.forEachChunk(chunks, body), finish(); }); });
  const float tbb =
      timeFrom([&] { arena.enqueue([&] { tbb::parallel_for(0U, chunks, body), finish(); }); });
  std::printf("A loop of 1280 in a task: pool %.0f, oneTBB %.0f\n", own, tbb);
}

}  // namespace

int main() {
  weft::Executor executor;
  tbb::task_arena arena(executor.concurrency());
  std::puts("Microseconds. The last three are oneTBB's partitioners.");
  std::puts("  loop  pause     pool     auto affinity   static");
  for (const float pause : {0, 100})
    for (const float length : {2, 5, 10, 20, 50, 100, 200, 2000})
      compareLoops(executor, arena, length, pause);
  compareUnattendedLoops(executor);
}
