// Calls a function on another stack, for the cost of a few instructions.
#pragma once

#include <cstddef>

#include "support/kernel_abi.h"

namespace weft {

// Calls `entry` with the first four arguments. The stack lies between `scratch` and `stackTop`,
// which is aligned to 16 bytes.
extern "C" WEFT_KERNEL_ABI void weftCallOnStack(const std::byte* arguments, const Launch* launch,
                                                const Box* box, std::byte* scratch,
                                                KernelEntry entry, std::byte* stackTop);

}  // namespace weft
