#include "support/cpu_level.h"

#include <algorithm>
#include <array>

#include "support/processor.h"
#include "support/settings.h"

namespace weft {
namespace {

constexpr std::array<std::string_view, 5> names = {"sse2", "neon", "sse4.2", "avx2", "avx512"};

}  // namespace

CpuLevel cpuLevel() {
  static const CpuLevel level = std::min(processor::level(), settings().cpuCap);
  return level;
}

std::string_view nameOf(CpuLevel level) { return names[static_cast<size_t>(level)]; }

std::optional<CpuLevel> cpuLevelNamed(std::string_view name) {
  const auto* found = std::ranges::find(names, name);
  if (found == names.end() || (name == nameOf(CpuLevel::neon)) != isAArch64) return std::nullopt;
  return static_cast<CpuLevel>(found - names.begin());
}

}  // namespace weft
