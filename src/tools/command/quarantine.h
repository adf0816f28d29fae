// A broken library may crash or hang whoever loads it, so that is left to a child process.
#pragma once

#include <functional>
#include <string>

namespace weft {

// Returns the result of `work`, or throws what it threw or the signal that ended it.
std::string inQuarantine(const std::function<std::string()>& work);

}  // namespace weft
