// A core with SSE4.2. Its weights are not fitted.
#include "compiler/plan/machine.h"

namespace weft {

constinit const Machine sse42Machine = {
    .level = CpuLevel::sse42,
    .caches = {.streams = 8},
};

}  // namespace weft
