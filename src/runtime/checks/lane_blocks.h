// Most packets reach memory that lies side by side. Such lanes are checked a block at a time, with
// vector instructions.
#pragma once

#include <cstring>

#include "support/check_abi.h"
#include "support/widest_vectors.h"

// What takes or gives a vector here is inlined, so it has no calling convention.
#pragma GCC diagnostic ignored "-Wpsabi"

namespace weft {

inline constexpr size_t blockLanes = 8;

template <class Element, size_t count>
struct VectorType {
  // NOLINTNEXTLINE(modernize-use-using): GCC drops the attribute from an alias.
  typedef Element Type __attribute__((vector_size(count * sizeof(Element))));
};
template <class Element, size_t count>
using Vector = VectorType<Element, count>::Type;

template <size_t count>
[[gnu::always_inline]] inline Vector<uint64_t, count> loadWords(const void* source) {
  Vector<uint64_t, count> words;
  std::memcpy(&words, source, sizeof words);
  return words;
}

// Of the result of comparing vectors of words.
template <class Mask>
[[gnu::always_inline]] inline bool holdsInAny(const Mask& mask) {
  constexpr size_t count = sizeof(Mask) / sizeof(uint64_t);
  const auto bytes = __builtin_convertvector(mask, Vector<int8_t, count>);
  uint64_t all = 0;
  std::memcpy(&all, &bytes, count);
  return all != 0;
}

// Offers `take` the first lane of each block whose lanes are all active, and in which `row` rises
// by `step` from each to the next. Returns the lanes that are left, as it gave false for them or
// was not asked.
template <class Take>
[[gnu::always_inline]] inline LaneSet takeBlocks(const CheckLanes& lanes, CheckLanes::Row row,
                                                 uint64_t step, Take take) {
  constexpr uint64_t wholeBlock = (1 << blockLanes) - 1;
  constexpr Vector<uint64_t, blockLanes> places = {0, 1, 2, 3, 4, 5, 6, 7};
  const uint64_t* values = &lanes.at(row, 0);
  uint64_t left[2] = {};
#pragma GCC unroll 2
  for (size_t half = 0; half < 2; ++half) {
    left[half] = lanes.active.halves[half];
    for (uint64_t rest = left[half], at = 0; rest != 0; rest >>= blockLanes, at += blockLanes) {
      if ((rest & wholeBlock) != wholeBlock) continue;
      const size_t lane = 64 * half + at;
      if (!holdsInAny(loadWords<blockLanes>(values + lane) != values[lane] + places * step) &&
          take(lane))
        left[half] ^= wholeBlock << at;
    }
  }
  return {{left[0], left[1]}};
}

// Calls `work` with the size of an access as a constant, or with zero if it is an unusual one.
template <class Work>
[[gnu::always_inline]] inline void withConstantSize(uint64_t bytes, Work work) {
  switch (bytes) {
    case 1: return work(std::integral_constant<size_t, 1>());
    case 2: return work(std::integral_constant<size_t, 2>());
    case 4: return work(std::integral_constant<size_t, 4>());
    case 8: return work(std::integral_constant<size_t, 8>());
    case 16: return work(std::integral_constant<size_t, 16>());
    default: return work(std::integral_constant<size_t, 0>());
  }
}

}  // namespace weft
