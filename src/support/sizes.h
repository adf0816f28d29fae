// Arithmetic on sizes.
#pragma once

#include "support/kernel_abi.h"

namespace weft {

constexpr size_t divideRoundingUp(size_t size, size_t unit) {
  return size == 0 ? 0 : (size - 1) / unit + 1;
}

constexpr size_t roundUp(size_t size, size_t unit) { return (size + unit - 1) / unit * unit; }

constexpr size_t volume(const Size3& size) { return size[0] * size[1] * size[2]; }

inline bool hasUniformGroups(const Launch& launch) {
  for (unsigned d = 0; d < 3; ++d)
    if (launch.groupCount[d] * launch.enqueuedLocalSize[d] != launch.globalSize[d]) return false;
  return true;
}

}  // namespace weft
