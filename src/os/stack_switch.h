// The means by which large_stack.h moves a thread to another stack and back.
#pragma once

#include <cstddef>

namespace weft {

inline constexpr size_t largeStackBytes = size_t{256} << 20;

// Calls `work` on a stack of that size, and returns once that has called leaveOtherStack. Calls do
// not nest. False if there is no memory for the stack.
bool runOnOtherStack(void (*work)());
[[noreturn]] void leaveOtherStack();

}  // namespace weft
