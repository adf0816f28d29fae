// Where in the application a call of the driver came from.
#pragma once

#include <string>

namespace weft {

// The innermost call on this thread's stack that lies in neither the driver nor the ICD loader.
const void* callerOfDriver();

// As "./program+0x1234", which addr2line takes. Empty if the address is in no file.
std::string describeCode(const void* address);

}  // namespace weft
