// Eight threads build, launch and release for a given time, and the process must not grow.
#include <fmt/core.h>

#include <atomic>
#include <chrono>
#include <random>
#include <thread>

#include "chores.h"
#include "support/linux/fork.h"
#include "support/temporary_folder.h"

using namespace weft::test;
using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

namespace {

constexpr int threadCount = 8;
constexpr int roundCount = 10;
constexpr double mebibyte = 1 << 20;

std::atomic<size_t> choresDone = 0;
std::atomic<size_t> failures = 0;

void work(const Shared& shared, unsigned seed, Clock::time_point end) {
  std::mt19937 random(seed);
  do {
    const Chore& chore = chores()[random() % chores().size()];
    const int number = random() >> 8;
    try {
      chore.perform(shared, number);
      ++choresDone;
    } catch (const std::exception& error) {
      fmt::print(stderr, "{}, with {}: {}\n", chore.name, number, error.what());
      ++failures;
    }
  } while (Clock::now() < end);
}

// Usage is read between rounds, when the application holds the same objects every time.
Usage runRound(const Shared& shared, int round, Seconds length) {
  const auto end = Clock::now() + std::chrono::duration_cast<Clock::duration>(length);
  std::vector<std::jthread> threads(threadCount);
  for (int i = 0; i < threadCount; ++i)
    threads[i] = std::jthread(work, std::cref(shared), round * threadCount + i, end);
  threads.clear();
  return Usage::ofProcess();
}

// The first half fills the driver's pools, whose contents then vary by a few mebibytes.
bool isFlat(const Usage& halfway, const Usage& last) {
  return last.openFiles == halfway.openFiles && last.heapBytes <= halfway.heapBytes + 16 * mebibyte;
}

}  // namespace

int main(int count, char** arguments) {
  const Seconds duration(count == 2 ? std::strtod(arguments[1], nullptr) : 0);
  if (duration <= Seconds(0)) {
    std::fputs("usage: soak SECONDS\n", stderr);
    return 2;
  }
  const TemporaryFolder home;
  useCacheIn(home.path());
  setenv("WEFT_CACHE_SIZE", "2M", 1);  // Small enough to be pruned all the time.
  const Shared shared;

  fmt::print("round   chores  resident MiB  heap MiB  files  threads\n");
  std::vector<Usage> usages;
  for (int round = 1; round <= roundCount; ++round) {
    const Usage& usage = usages.emplace_back(runRound(shared, round, duration / roundCount));
    fmt::print("{:5} {:8} {:13.1f} {:9.1f} {:6} {:8}\n", round, choresDone.load(),
               usage.residentBytes / mebibyte, usage.heapBytes / mebibyte, usage.openFiles,
               usage.threads);
    std::fflush(stdout);
  }
  const bool hasGrown = !isFlat(usages[roundCount / 2], usages.back());
  if (hasGrown) std::fputs("The process has grown.\n", stderr);
  return failures > 0 || hasGrown ? 1 : 0;
}
