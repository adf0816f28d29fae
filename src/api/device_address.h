// cl_ext_buffer_device_address. A buffer never moves, and every device sees it where the host does.
#pragma once

#include <vector>

#include "runtime/memory/memory.h"

namespace weft {

// A copy of a buffer's list for it to keep. Fails with CL_INVALID_PROPERTY.
std::vector<cl_mem_properties> checkedBufferProperties(const cl_mem_properties* properties);

// One for each device of the context. Fails with CL_INVALID_OPERATION unless the buffer, or the one
// that it is part of, asked for a fixed address.
std::vector<cl_ulong> deviceAddressesOf(const Memory& memory);

}  // namespace weft
