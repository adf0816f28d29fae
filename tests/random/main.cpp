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

constexpr const char* usage =
    R"(usage: random_kernels [--print | --shrink] [--seconds=N] FIRST_SEED [COUNT]

Runs COUNT kernels (default 1) on the driver, and names each seed that fails.
  --print      print the kernels instead of running them
  --shrink     print a small form of each kernel that fails
  --seconds=N  take a kernel to hang after N seconds (default 120)

WEFT_WIDTH and WEFT_CPU choose the code that is tested.
)";

struct Options {
  bool print = false;
  bool shrink = false;
  uint64_t seconds = 120;
  uint64_t first = 0;
  uint64_t count = 1;
};

bool parseNumber(std::string_view text, uint64_t& number) {
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  return error == std::errc() && end == text.end();
}

std::optional<Options> parse(std::span<char*> arguments) {
  Options options;
  int numbers = 0;
  for (const std::string_view argument : arguments) {
    if (argument == "--print") {
      options.print = true;
    } else if (argument == "--shrink") {
      options.shrink = true;
    } else if (argument.starts_with("--seconds=")) {
      if (!parseNumber(argument.substr(argument.find('=') + 1), options.seconds))
        return std::nullopt;
    } else if (!parseNumber(argument, numbers++ == 0 ? options.first : options.count)) {
      return std::nullopt;
    }
  }
  return numbers == 1 || numbers == 2 ? std::optional(options) : std::nullopt;
}

void printShrunk(const Trials& trials, Kernel kernel, Verdict verdict) {
  std::fflush(stdout);
  shrink(kernel, [&](const Kernel& smaller) {
    try {
      const Verdict now = trials.tryOnDriver(smaller);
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
  const Trials trials = {measureConversions(), static_cast<unsigned>(options.seconds)};
  const auto kernelOf = [&](uint64_t seed) { return generate(seed, trials.conversions).kernel; };
  if (options.print) {
    for (uint64_t seed = options.first; seed < end; ++seed)
      fmt::print("// seed {}\n{}\n", seed, sourceOf(kernelOf(seed)));
    return 0;
  }
  uint64_t failures = 0;
  for (uint64_t next = options.first; const auto failure = trials.firstFailure(next, end);
       ++failures) {
    const Kernel kernel = kernelOf(failure->seed);
    fmt::print("Seed {}{} fails:\n{}", failure->seed,
               kernel.topic.empty() ? "" : fmt::format(" ({})", kernel.topic),
               failure->verdict.details);
    if (options.shrink) printShrunk(trials, kernel, failure->verdict);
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
