// Runs a generated kernel on the driver and compares its buffers with the interpreter's.
#pragma once

#include "random/interpreter.h"

namespace weft::random {

struct Verdict {
  enum class Kind { right, wrong, refused, crashed, hung };

  Kind kind;
  std::string details;
};

struct Failure {
  uint64_t seed;
  Verdict verdict;
};

EdgeConversions measureConversions();

// The driver runs in a child process, so that a crash is a verdict like any other.
struct Trials {
  // Throws Undefined if the interpreter does.
  Verdict tryOnDriver(const Kernel& kernel) const;
  // Tries the seeds in turn. They share one child process, which saves starting the compiler anew.
  std::optional<Failure> firstFailure(uint64_t begin, uint64_t end) const;

  EdgeConversions conversions;
  unsigned secondsAllowed;  // For each kernel, after which it counts as hung.
};

}  // namespace weft::random
