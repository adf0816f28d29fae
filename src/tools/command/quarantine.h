// A broken library may crash or hang whoever loads it, so that is left to a child process. Windows
// has no fork, and there a thread takes its place.
#pragma once

#include <functional>
#include <string>

namespace weft {

// Returns the result of `work`, or throws what it threw or what ended it.
std::string inQuarantine(const std::function<std::string()>& work);

}  // namespace weft
