// The rules for flags and properties that buffers and images share.
#pragma once

#include <vector>

#include "runtime/memory/memory.h"

namespace weft {

constexpr cl_mem_flags kernelAccess = CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY | CL_MEM_READ_ONLY;
constexpr cl_map_flags mapWrites = CL_MAP_WRITE | CL_MAP_WRITE_INVALIDATE_REGION;

// Fails with CL_INVALID_VALUE for unknown or contradictory flags.
void checkMemoryFlags(cl_mem_flags flags);

// Fails with CL_INVALID_BUFFER_SIZE for zero, and for more than the device allows.
void checkAllocationSize(size_t size);

// Fails with CL_INVALID_VALUE unless it is zero, or a power of two up to `most`.
void checkAlignment(size_t alignment, size_t most);

// Fails with CL_INVALID_HOST_PTR unless host_ptr is given exactly when the flags use it, and with
// CL_INVALID_VALUE if they leave an immutable object without contents.
void checkHostPointer(cl_mem_flags flags, const void* hostPointer);

// The flags of an object that shares the bytes of `parent`: those given, completed from the
// parent's. Fails with CL_INVALID_VALUE if they allow more than the parent's do.
cl_mem_flags inheritMemoryFlags(const Memory& parent, cl_mem_flags flags);

// A copy of an image's list for it to keep. Fails with CL_INVALID_PROPERTY.
std::vector<cl_mem_properties> checkedImageProperties(const cl_mem_properties* properties);

// These fail with CL_INVALID_VALUE.
void checkMapFlags(cl_map_flags flags);
void checkMigrationFlags(cl_mem_migration_flags flags);

// These fail with CL_INVALID_OPERATION if the object's flags forbid the access.
void checkHostMayRead(const Memory& memory);
void checkHostMayWrite(const Memory& memory);
void checkMutable(const Memory& memory, const char* name);
// Checks the flags themselves first.
void checkHostMayMap(const Memory& memory, cl_map_flags flags);

}  // namespace weft
