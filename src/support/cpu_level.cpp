#include "support/cpu_level.h"

#include <algorithm>
#include <array>

#include "support/settings.h"

namespace weft {
namespace {

constexpr std::array<std::string_view, 4> names = {"sse2", "sse4.2", "avx2", "avx512"};

CpuLevel detectLevel() {
  __builtin_cpu_init();
  if (__builtin_cpu_supports("x86-64-v4")) return CpuLevel::avx512;
  if (__builtin_cpu_supports("x86-64-v3")) return CpuLevel::avx2;
  return __builtin_cpu_supports("x86-64-v2") ? CpuLevel::sse42 : CpuLevel::belowBaseline;
}

}  // namespace

CpuLevel cpuLevel() {
  static const CpuLevel level = std::min(detectLevel(), settings().cpuCap);
  return level;
}

std::string_view nameOf(CpuLevel level) { return names[static_cast<size_t>(level)]; }

std::optional<CpuLevel> cpuLevelNamed(std::string_view name) {
  const auto* found = std::ranges::find(names, name);
  if (found == names.end()) return std::nullopt;
  return static_cast<CpuLevel>(found - names.begin());
}

}  // namespace weft
