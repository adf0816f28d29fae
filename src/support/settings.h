// What the user can change through environment variables. docs/settings.md describes each.
#pragma once

#include <cstdint>

#include "support/cpu_level.h"

namespace weft {

struct Settings {
  bool logErrors = false;
  CpuLevel cpuCap = CpuLevel::avx512;
  unsigned width = 0;  // Zero leaves the choice to the compiler.
  uint64_t cacheBytes = uint64_t{512} << 20;
};

// Read once, at first use. A setuid program gets the defaults.
const Settings& settings();

}  // namespace weft
