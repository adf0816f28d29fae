// Room for the compiler's recursion, however small the application's stack is.
#pragma once

#include <cstddef>
#include <functional>

namespace weft {

// Runs `work` on the calling thread, on a large stack and in the default floating-point
// environment, and passes on what it throws. Calls may nest. Fails with CL_OUT_OF_HOST_MEMORY.
void onLargeStack(const std::function<void()>& work);

// The bytes in use on the large stack, or zero outside onLargeStack.
size_t largeStackDepth();

}  // namespace weft
