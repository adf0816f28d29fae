// Runs a generated kernel on the host, one work-item at a time, sharing no code with the driver.
#pragma once

#include <map>

#include "random/edge_conversions.h"
#include "random/tree.h"

namespace weft::random {

// What each buffer holds afterwards, up to the last element that the kernel touched.
using Buffers = std::map<VariableId, std::vector<Value>>;

// Throws Undefined if the kernel overflows, leaves an array, reads what was never written, has a
// data race, parts at a barrier, waits for what may never come, or runs for too long.
Buffers interpret(const Kernel& kernel, const EdgeConversions& conversions);

}  // namespace weft::random
