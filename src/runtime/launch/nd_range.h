// The range of a launch, and the specification's rules for it.
#pragma once

#include <optional>

#include "compiler/kernel_info.h"
#include "support/sizes.h"

namespace weft {

// Checked, and not empty. Unused dimensions have size 1 and offset 0.
struct NDRange {
  size_t workItems() const { return volume(globalSize); }

  uint32_t dimensions;
  Size3 globalOffset = {0, 0, 0};
  Size3 globalSize = {1, 1, 1};
  Size3 localSize = {1, 1, 1};
};

// Both give nothing for a range without work-items. The first leaves groups of one.
std::optional<NDRange> checkedGlobalRange(cl_uint dimensions, const size_t* offset,
                                          const size_t* size);
std::optional<NDRange> checkedNDRange(const KernelInfo& kernel, cl_uint dimensions,
                                      const size_t* globalOffset, const size_t* globalSize,
                                      const size_t* localSize);

}  // namespace weft
