// Runs a piece of the driver's own code as compiled for the widest vectors that kernels may use.
#pragma once

#include "support/cpu_level.h"

namespace weft {

#ifdef __x86_64__
template <class Work>
[[gnu::target("avx512f,avx512bw,avx512dq,avx512vl,bmi,bmi2,popcnt"),
  gnu::flatten]] void withAvx512(const Work& work) {
  work();
}

template <class Work>
[[gnu::target("avx2,bmi,bmi2,popcnt"), gnu::flatten]] void withAvx2(const Work& work) {
  work();
}
#endif

template <class Work>
[[gnu::noinline]] void withBaseline(const Work& work) {
  work();
}

// It holds only for what is inlined into `work`.
template <class Work>
void withWidestVectors([[maybe_unused]] CpuLevel level, const Work& work) {
#ifdef __x86_64__
  if (level == CpuLevel::avx512) return withAvx512(work);
  if (level == CpuLevel::avx2) return withAvx2(work);
#endif
  withBaseline(work);
}

}  // namespace weft
