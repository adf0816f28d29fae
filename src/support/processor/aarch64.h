// support/processor.h for AArch64.
#pragma once

#include <cstdint>
#include <cstring>

#include "support/cpu_level.h"

namespace weft::processor {

// Linux's ABI for AArch64 requires it.
inline CpuLevel level() { return CpuLevel::neon; }

inline bool hasByteExtensions() { return false; }

// That of Arm.
inline uint32_t vendorId() { return 0x13b5; }

// On most cores, `yield` takes no time at all.
inline void relax() { asm volatile("isb"); }

// The loader has cleaned every core's caches, but this core may have fetched ahead of that.
inline void seeNewCode() { asm volatile("isb" ::: "memory"); }

// As it is constructed, it rounds to nearest, keeps denormals and masks every trap.
struct FloatState {
  bool hasDefaultModes() const { return fpcr == 0; }
  bool operator==(const FloatState&) const = default;

  uint64_t fpcr = 0;
  uint64_t fpsr = 0;
};

inline FloatState floatState(FloatUnits) {
  FloatState state;
  asm volatile("mrs %0, fpcr\n\tmrs %1, fpsr" : "=r"(state.fpcr), "=r"(state.fpsr)::"memory");
  return state;
}

inline void setFloatState(FloatState state, FloatUnits) {
  // To write the modes drains the pipeline, and mostly only the flags differ.
  if (state.fpcr != floatState().fpcr) asm volatile("msr fpcr, %0" ::"r"(state.fpcr) : "memory");
  asm volatile("msr fpsr, %0" ::"r"(state.fpsr) : "memory");
}

inline void setFlushingDenormals(bool flushes) {
  constexpr uint64_t bit = uint64_t{1} << 24;
  FloatState state = floatState();
  state.fpcr = (state.fpcr & ~bit) | (flushes ? bit : 0);
  setFloatState(state);
}

// These cores notice for themselves that whole lines are being written.
inline bool canStream() { return false; }

inline void streamBytes(std::byte* target, const std::byte* source, size_t size) {
  std::memcpy(target, source, size);
}

inline void fenceStreams() {}

}  // namespace weft::processor
