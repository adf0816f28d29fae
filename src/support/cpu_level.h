// The instruction sets that kernels are compiled for.
#pragma once

#include <optional>
#include <string_view>

namespace weft {

// x86-64-v2, v3 and v4, in rising order.
enum class CpuLevel { belowBaseline, sse42, avx2, avx512 };

// What this processor has, by its feature bits, capped by WEFT_CPU.
CpuLevel cpuLevel();

std::string_view nameOf(CpuLevel level);
std::optional<CpuLevel> cpuLevelNamed(std::string_view name);

constexpr unsigned registerBytes(CpuLevel level) {
  if (level == CpuLevel::avx512) return 64;
  return level == CpuLevel::avx2 ? 32 : 16;
}

constexpr unsigned registerCount(CpuLevel level) { return level == CpuLevel::avx512 ? 32 : 16; }

}  // namespace weft
