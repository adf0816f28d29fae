// An AArch64 core, like Arm's Neoverse N1. Its weights are not fitted.
#include "compiler/plan/machine.h"

namespace weft {

constinit const Machine neonMachine = {
    .level = CpuLevel::neon,
    .scalarRegisters = 29,
    .caches = {.bytes = 64 << 10, .ways = 4},
    .costs = {.countBits = {1.5, 6}},
};

}  // namespace weft
