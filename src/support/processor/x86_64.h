// support/processor.h for x86-64.
#pragma once

#include <immintrin.h>

#include <algorithm>
#include <cstdint>
#include <cstring>

#include "support/cpu_level.h"

namespace weft::processor {

inline CpuLevel level() {
  __builtin_cpu_init();
  if (__builtin_cpu_supports("x86-64-v4")) return CpuLevel::avx512;
  if (__builtin_cpu_supports("x86-64-v3")) return CpuLevel::avx2;
  return __builtin_cpu_supports("x86-64-v2") ? CpuLevel::sse42 : CpuLevel::belowBaseline;
}

inline bool hasByteExtensions() {
  __builtin_cpu_init();
  return __builtin_cpu_supports("avx512vbmi2") && __builtin_cpu_supports("avx512vnni");
}

inline uint32_t vendorId() {
  __builtin_cpu_init();
  if (__builtin_cpu_is("intel")) return 0x8086;
  return __builtin_cpu_is("amd") ? 0x1022 : 0;
}

inline void relax() { _mm_pause(); }

// The processor keeps instructions coherent with data.
inline void seeNewCode() {}

// As it is constructed, it rounds to nearest, keeps denormals and masks every trap. Generated code
// uses only SSE, but the C library's printf rounds as the x87 unit is set to, and the compiler's
// routines for half raise their exceptions there.
struct FloatState {
  static constexpr uint16_t x87DefaultControl = 0x37f;
  static constexpr uint16_t x87FlagBits = 0x3f;  // Of the status word.

  bool hasDefaultModes() const {
    return (mxcsr & ~_MM_EXCEPT_MASK) == _MM_MASK_MASK && x87Control == x87DefaultControl;
  }
  bool operator==(const FloatState&) const = default;

  unsigned mxcsr = _MM_MASK_MASK;
  uint16_t x87Control = x87DefaultControl;
  uint16_t x87Flags = 0;
};

inline FloatState floatState(FloatUnits units) {
  if (units == FloatUnits::vector) return {_mm_getcsr()};
  uint16_t control = 0;
  uint16_t status = 0;
  asm volatile("fnstcw %0\n\tfnstsw %1" : "=m"(control), "=a"(status)::"memory");
  return {_mm_getcsr(), control, static_cast<uint16_t>(status & FloatState::x87FlagBits)};
}

inline void setFloatState(FloatState state, FloatUnits units) {
  _mm_setcsr(state.mxcsr);
  if (units == FloatUnits::vector || floatState() == state) return;
  // The x87 flags can be written only with the unit's whole environment, which is slow.
  struct {
    uint32_t control, status, rest[5];
  } x87{};
  asm volatile("fnstenv %0" : "=m"(x87));
  x87.control = state.x87Control;
  x87.status = (x87.status & ~FloatState::x87FlagBits) | state.x87Flags;
  asm volatile("fldenv %0" ::"m"(x87) : "memory");
}

inline void setFlushingDenormals(bool flushes) {
  constexpr unsigned bits = _MM_FLUSH_ZERO_MASK | _MM_DENORMALS_ZERO_MASK;
  _mm_setcsr((_mm_getcsr() & ~bits) | (flushes ? bits : 0));
}

// With 16-byte stores, little of the gain is left.
inline bool canStream() { return cpuLevel() >= CpuLevel::avx2; }

inline constexpr size_t blockBytes = 128;  // A pair of cache lines.

[[gnu::target("avx")]] inline void streamBlock(std::byte* target, const std::byte* source) {
  auto* to = reinterpret_cast<__m256i*>(target);
  const auto* from = reinterpret_cast<const __m256i_u*>(source);
  for (size_t i = 0; i < blockBytes / sizeof(__m256i); ++i)
    _mm256_stream_si256(to + i, _mm256_loadu_si256(from + i));
}

[[gnu::target("avx")]] inline void streamWithAvx(std::byte* target, const std::byte* source,
                                                 size_t size) {
  // The prefetcher runs only so far ahead of each, so several keep more reads in flight than one.
  constexpr size_t strands = 4;
  size_t at = std::min(size, -reinterpret_cast<uintptr_t>(target) % blockBytes);
  std::memcpy(target, source, at);
  const size_t strandBytes = (size - at) / (strands * blockBytes) * blockBytes;
  for (size_t offset = at; offset < at + strandBytes; offset += blockBytes)
    for (size_t strand = 0; strand < strands; ++strand)
      streamBlock(target + offset + strand * strandBytes, source + offset + strand * strandBytes);
  for (at += strands * strandBytes; at + blockBytes <= size; at += blockBytes)
    streamBlock(target + at, source + at);
  std::memcpy(target + at, source + at, size - at);
}

inline void streamBytes(std::byte* target, const std::byte* source, size_t size) {
  streamWithAvx(target, source, size);
}

inline void fenceStreams() { _mm_sfence(); }

}  // namespace weft::processor
