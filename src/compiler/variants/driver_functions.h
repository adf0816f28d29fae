// The functions of the driver that generated code calls, which are named __weft_host_*.
#pragma once

#include <map>
#include <string>

namespace weft {

std::map<std::string, void*> driverFunctions();

}  // namespace weft
