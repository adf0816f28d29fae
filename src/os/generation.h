// Tells the child of a fork from its parent, whose threads it does not have.
#pragma once

namespace weft {

inline constexpr unsigned firstGeneration = 1;

// One more in the child of each fork since the driver was loaded.
unsigned processGeneration();

}  // namespace weft
