// What the user can change through environment variables. docs/settings.md describes each.
#pragma once

#include <cstdint>

#include "support/cpu_level.h"

namespace weft {

// No columns leave the choice to the compiler.
struct PacketSize {
  unsigned rows = 1;
  unsigned columns = 0;
};

// From "16" or "4x16".
std::optional<PacketSize> packetSizeIn(std::string_view text);

struct Settings {
  bool logErrors = false;
  CpuLevel cpuCap = CpuLevel::avx512;
  PacketSize packet;
  uint64_t cacheBytes = uint64_t{512} << 20;
};

// Read once, at first use. A setuid program gets the defaults.
const Settings& settings();

}  // namespace weft
