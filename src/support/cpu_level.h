// The instruction sets that kernels are compiled for.
#pragma once

#include <optional>
#include <string_view>

namespace weft {

#ifdef __aarch64__
inline constexpr bool isAArch64 = true;
#elif defined(__x86_64__)
inline constexpr bool isAArch64 = false;
#else
#error "Weft runs on x86-64 and AArch64"
#endif

// ARMv8.0, then x86-64-v2, v3 and v4, in rising order of what they offer for memory: NEON, like
// SSE, has no gather and no masked access.
enum class CpuLevel { belowBaseline, neon, sse42, avx2, avx512 };

inline constexpr CpuLevel baselineLevel = isAArch64 ? CpuLevel::neon : CpuLevel::sse42;
// The levels that this build can compile for, as a message lists them.
inline constexpr const char* levelChoices = isAArch64 ? "neon" : "sse4.2, avx2 or avx512";

// What this processor has, by its feature bits, capped by WEFT_CPU.
CpuLevel cpuLevel();

std::string_view nameOf(CpuLevel level);
// Knows only the levels of this architecture.
std::optional<CpuLevel> cpuLevelNamed(std::string_view name);

constexpr unsigned registerBytes(CpuLevel level) {
  if (level == CpuLevel::avx512) return 64;
  return level == CpuLevel::avx2 ? 32 : 16;
}

constexpr unsigned registerCount(CpuLevel level) {
  return level == CpuLevel::avx512 || level == CpuLevel::neon ? 32 : 16;
}

constexpr bool hasFma(CpuLevel level) { return level >= CpuLevel::avx2 || level == CpuLevel::neon; }

}  // namespace weft
