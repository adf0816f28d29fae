// Reads a launch's small arguments from its argument block, which may be null if it is not known.
#pragma once

#include "compiler/kernel_info.h"
#include "compiler/variant_key.h"

namespace weft {

std::vector<SmallArgument> smallArgumentsOf(const KernelInfo& kernel, const std::byte* block);

bool hasValue(const KernelInfo& kernel, const std::byte* block, SmallArgument argument);

}  // namespace weft
