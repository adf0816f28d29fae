// Lets an idle processor pay for the first use of the backend, while Clang runs on another.
#pragma once

#include <thread>

namespace weft {

// Starts a thread the first time, if there is a processor for it. Call it within withLlvm.
[[nodiscard]] std::jthread warmUpBackend();

}  // namespace weft
