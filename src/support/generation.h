// Tells the child of a fork from its parent, whose threads it does not have.
#pragma once

namespace weft {

inline constexpr unsigned firstGeneration = 1;

// One more in the child of each fork since the first call.
unsigned processGeneration();

}  // namespace weft
