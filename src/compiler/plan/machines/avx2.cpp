// A core with AVX2. The weights were fitted on AMD's Zen 5, held to that level.
#include "compiler/plan/machine.h"

namespace weft {

constinit const Machine avx2Machine = {
    .level = CpuLevel::avx2,
    .weights = weightsOf({}),
};

}  // namespace weft
