// Runs a generated kernel on the driver and compares its buffers with the interpreter's.
#pragma once

#include "random/interpreter.h"

namespace weft::random {

struct Verdict {
  enum class Kind { right, wrong, refused, crashed, hung };

  Kind kind;
  std::string details;
};

// The driver runs in a child process, so that a crash is a verdict like any other.
Verdict tryOnDriver(const Kernel& kernel, const Buffers& expected);

struct Failure {
  uint64_t seed;
  Verdict verdict;
};

// Tries the seeds in turn. They share one child process, which saves starting the compiler anew.
std::optional<Failure> firstFailure(uint64_t begin, uint64_t end);

}  // namespace weft::random
