// How fast each kernel computes and moves memory, beside what the machine can do.
#pragma once

#include "tools/services/recorded_variants.h"

namespace weft {

// A table with a row for each name of a kernel. It runs kernels of its own. Empty if there was no
// launch.
std::string ratesOf(std::span<const RecordedVariant> variants);

}  // namespace weft
