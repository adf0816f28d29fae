// The tools compile kernels that nobody launches, so they suppose a launch to choose the variant.
#pragma once

#include "compiler/kernel_info.h"
#include "compiler/variant_key.h"

namespace weft {

struct SupposedLaunch {
  static constexpr Size3 usualGlobalSize = {1 << 20, 1, 1};

  Size3 globalSize;
  Size3 localSize;
  // As in VariantRequest.
  std::vector<uint32_t> imageWords;
  uint64_t streamableBuffers = 0;
  // Otherwise they are small, and do not overlap.
  bool hasLargeBuffers = false;
  // As in VariantKey.
  bool outgrowsCaches = false;
  std::vector<SmallArgument> smallArguments{};
  bool waits = false;  // The kernel has been found to.
};

VariantKey keyFor(const KernelInfo& kernel, const SupposedLaunch& supposed);

}  // namespace weft
