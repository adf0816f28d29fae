// Writes a generated kernel as OpenCL C.
#pragma once

#include "random/tree.h"

namespace weft::random {

// The source opens with a comment that gives the launch and the scalar arguments.
std::string sourceOf(const Kernel& kernel);

}  // namespace weft::random
