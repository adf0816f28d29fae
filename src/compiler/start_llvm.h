// The way into Clang and LLVM.
#pragma once

#include <functional>

namespace weft {

// Runs `work` on a large stack, after the static constructors that loading the driver left out.
// One of LLVM's fatal errors becomes CL_OUT_OF_RESOURCES, and `work` then runs no destructor.
void withLlvm(const std::function<void()>& work);

}  // namespace weft
