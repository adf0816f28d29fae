// The tools compile kernels that nobody launches, so they suppose a launch to choose the variant.
#pragma once

#include <string_view>

#include "compiler/portable_program.h"
#include "compiler/variant_key.h"

namespace weft {

struct SupposedLaunch {
  static constexpr Size3 usualGlobalSize = {1 << 20, 1, 1};

  Size3 globalSize;
  Size3 localSize;
  // As in VariantRequest.
  std::vector<uint32_t> imageWords;
  uint64_t vastBuffers = 0;
  // Otherwise they are small, and do not overlap.
  bool hasLargeBuffers = false;
};

VariantKey keyFor(const KernelInfo& kernel, const SupposedLaunch& supposed);

// An empty name stands for the first kernel. Fails with CL_INVALID_KERNEL_NAME.
size_t findKernel(const PortableProgram& program, std::string_view name);

}  // namespace weft
