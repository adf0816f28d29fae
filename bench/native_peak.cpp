// What this machine can do with no driver in the way, on every permitted CPU: multiply-adds in
// registers, and reads from main memory. Compare the figures with clpeak's.
#include <sched.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdio>
#include <thread>
#include <vector>

namespace {

#ifdef __AVX512F__
constexpr size_t registerBytes = 64;
#elif defined(__AVX__)
constexpr size_t registerBytes = 32;
#else
constexpr size_t registerBytes = 16;
#endif

template <class T>
using Vector [[gnu::vector_size(registerBytes)]] = T;

template <class T>
void keep(Vector<T>& value) {
#ifdef __aarch64__
  asm volatile("" : "+w"(value));
#else
  asm volatile("" : "+v"(value));
#endif
}

unsigned threadCount() {
  cpu_set_t permitted;
  return sched_getaffinity(0, sizeof permitted, &permitted) == 0 ? CPU_COUNT(&permitted) : 1;
}

// The best of several rounds in which every thread does its work once.
template <class Work>
double seconds(const Work& work) {
  std::chrono::duration<double> best = std::chrono::hours(1);
  for (int round = 0; round < 10; ++round) {
    const auto start = std::chrono::steady_clock::now();
    std::vector<std::jthread> threads(threadCount());
    for (unsigned i = 0; i < threads.size(); ++i) threads[i] = std::jthread(work, i);
    threads.clear();
    best = std::min<decltype(best)>(best, std::chrono::steady_clock::now() - start);
  }
  return best.count();
}

template <class T>
double gigaflops() {
  constexpr size_t chains = 12;
  constexpr size_t steps = 20'000'000;
  const double taken = seconds([](unsigned) {
    Vector<T> sums[chains] = {};
    Vector<T> factor{};
    keep<T>(factor);
    for (size_t step = 0; step < steps; ++step) {
#pragma GCC unroll 12
      for (Vector<T>& sum : sums) keep<T>(sum = sum * factor + factor);
    }
  });
  return 2e-9 * chains * steps * registerBytes / sizeof(T) * threadCount() / taken;
}

double gigabytesPerSecond() {
  constexpr size_t bytes = size_t{1} << 30;
  const std::vector<Vector<float>> data(bytes / registerBytes);
  const size_t share = data.size() / threadCount() / 4 * 4;
  const double taken = seconds([&](unsigned thread) {
    std::array<Vector<float>, 4> sums{};
    for (size_t i = thread * share; i < (thread + 1) * share; i += sums.size())
      for (size_t j = 0; j < sums.size(); ++j) sums[j] += data[i + j];
    for (Vector<float>& sum : sums) keep<float>(sum);
  });
  return 1e-9 * bytes / taken;
}

}  // namespace

int main() {
  std::printf("float  %7.1f GFLOPS\n", gigaflops<float>());
  std::printf("double %7.1f GFLOPS\n", gigaflops<double>());
  std::printf("memory %7.1f GB/s\n", gigabytesPerSecond());
}
