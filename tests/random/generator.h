// Makes a kernel from a seed.
#pragma once

#include "random/tree.h"

namespace weft::random {

// The same seed gives the same kernel, and interpret() accepts it.
Kernel generate(uint64_t seed);

}  // namespace weft::random
