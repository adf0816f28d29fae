// Tells one build of the driver from every other.
#pragma once

#include <string_view>

namespace weft {

// The hash that the linker took of the file which holds this code. Empty if it took none.
std::string_view buildId();

}  // namespace weft
