// Room for the compiler's recursion, however small the application's stack is.
#pragma once

#include <cstddef>
#include <exception>
#include <functional>

namespace weft {

// Runs `work` on the calling thread, on a large stack and in the default floating-point
// environment, and passes on what it throws. Calls may nest. Fails with CL_OUT_OF_HOST_MEMORY.
void onLargeStack(const std::function<void()>& work);

// Has the outermost onLargeStack throw `exception` at once. No destructor on the large stack runs,
// so this is for errors after which none could be trusted. Anywhere else, it simply throws.
[[noreturn]] void abandonLargeStack(std::exception_ptr exception);

// For allocators to call. Abandons the large stack, with CL_OUT_OF_RESOURCES, if it is nearly full
// or `bytes` is more than any sound job asks for. Anywhere else, it does nothing.
void watchAllocation(size_t bytes) noexcept;

bool isOnLargeStack() noexcept;

// The bytes in use on the large stack, or zero outside onLargeStack.
size_t largeStackDepth();

}  // namespace weft
