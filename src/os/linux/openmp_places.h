// Finds the CPUs that the process had before an OpenMP runtime bound its main thread to a few.
#pragma once

#include "os/cpu_mask.h"

namespace weft {

// If `mask` is one place of a runtime that is loaded, the CPUs of all its places, and no more
// than the process started with. Otherwise `mask`.
CpuMask widenToOpenMpPlaces(const CpuMask& mask);

}  // namespace weft
