// launch FILE [OPTIONS [untidy | leaky]] runs the file's one kernel on 64 ints, which start as 0
// to 63, with 64 work-items in groups of 16. It prints their sum.
#include <fmt/core.h>

#include <sys/wait.h>
#include <unistd.h>

#include <fstream>
#include <numeric>
#include <thread>

#include "support/rig.h"

namespace {

using namespace weft::test;

int sumAfter(const Rig& rig, cl_kernel kernel) {
  std::vector<int> values(64);
  std::iota(values.begin(), values.end(), 0);
  rig.run(kernel, {64, 16}, values);
  return std::accumulate(values.begin(), values.end(), 0);
}

// Adds 100 launches in threads and one in a child, and ends with nothing released or flushed.
[[noreturn]] void beUntidy(const Rig& rig, cl_kernel kernel) {
  std::vector<std::jthread> threads(4);
  for (std::jthread& thread : threads)
    thread = std::jthread([&rig, own = clCloneKernel(kernel, nullptr)] {
      for (int i = 0; i < 25; ++i) sumAfter(rig, own);
    });
  threads.clear();
  if (const pid_t child = fork(); child != 0)
    waitpid(child, nullptr, 0);
  else
    sumAfter(rig, kernel);
  _exit(0);
}

}  // namespace

int main(int argc, char** argv) try {
  unsetenv("WEFT_CACHE_SIZE");  // The rig turns the cache off, but these tests have their own.
  std::ifstream file(argc > 1 ? argv[1] : "");
  const std::string source(std::istreambuf_iterator<char>(file), {});
  const Rig rig;
  const KernelHandle kernel = rig.buildKernel(source, argc > 2 ? argv[2] : "");
  fmt::print("sum {}\n", sumAfter(rig, kernel.get()));
  const std::string_view habit = argc > 3 ? argv[3] : "";
  if (habit == "untidy") beUntidy(rig, kernel.get());
  // The compiler cannot unroll this, which would make three calls of one.
  const volatile int leaks = habit == "leaky" ? 3 : 0;
  for (int i = 0; i < leaks; ++i) clCreateBuffer(rig.context, 0, 4, nullptr, nullptr);
  return 0;
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 7;
}
