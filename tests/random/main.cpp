// Checks the kernel compiler on random kernels, against values that the host computes on its own.
#include <fmt/format.h>

#include <charconv>
#include <cstdio>

#include "random/generator.h"
#include "random/printer.h"
#include "random/shrinker.h"
#include "random/trial.h"

using namespace weft::random;

namespace {

constexpr const char* usage = R"(usage: random_kernels [--print | --shrink] FIRST_SEED [COUNT]

Runs COUNT kernels (default 1) on the driver, and names each seed that fails.
  --print    print the kernels instead of running them
  --shrink   print a small form of each kernel that fails

WEFT_WIDTH and WEFT_CPU choose the code that is tested.
)";

struct Options {
  bool print = false;
  bool shrink = false;
  uint64_t first = 0;
  uint64_t count = 1;
};

std::optional<Options> parse(std::span<char*> arguments) {
  Options options;
  int numbers = 0;
  for (const std::string_view argument : arguments) {
    if (argument == "--print") {
      options.print = true;
    } else if (argument == "--shrink") {
      options.shrink = true;
    } else {
      uint64_t& number = numbers++ == 0 ? options.first : options.count;
      const auto [end, error] = std::from_chars(argument.begin(), argument.end(), number);
      if (error != std::errc() || end != argument.end()) return std::nullopt;
    }
  }
  return numbers == 1 || numbers == 2 ? std::optional(options) : std::nullopt;
}

void printShrunk(Kernel kernel, Verdict verdict) {
  std::fflush(stdout);
  shrink(kernel, [&](const Kernel& smaller) {
    try {
      const Verdict now = tryOnDriver(smaller, interpret(smaller));
      if (now.kind != verdict.kind) return false;
      verdict = now;
      return true;
    } catch (const Undefined&) {
      return false;
    }
  });
  fmt::print("\n{}\n{}\n", sourceOf(kernel), verdict.details);
}

int run(const Options& options) {
  const uint64_t end = options.first + options.count;
  if (options.print) {
    for (uint64_t seed = options.first; seed < end; ++seed)
      fmt::print("// seed {}\n{}\n", seed, sourceOf(generate(seed).kernel));
    return 0;
  }
  uint64_t failures = 0;
  for (uint64_t next = options.first; const auto failure = firstFailure(next, end); ++failures) {
    fmt::print("Seed {} fails:\n{}", failure->seed, failure->verdict.details);
    if (options.shrink) printShrunk(generate(failure->seed).kernel, failure->verdict);
    std::fflush(stdout);
    next = failure->seed + 1;
  }
  fmt::print("{} of {} kernels fail.\n", failures, options.count);
  return failures == 0 ? 0 : 1;
}

}  // namespace

int main(int argc, char** argv) try {
  if (const auto options = parse({argv + 1, argv + argc})) return run(*options);
  std::fputs(usage, stderr);
  return 2;
} catch (const std::exception& error) {
  std::fprintf(stderr, "random_kernels: %s\n", error.what());
  return 2;
}
