// Makes a kernel from a seed.
#pragma once

#include "random/interpreter.h"

namespace weft::random {

struct Sample {
  Kernel kernel;
  Buffers expected;
};

// The same seed gives the same kernel, and interpret() accepts it.
Sample generate(uint64_t seed, const EdgeConversions& conversions);

}  // namespace weft::random
