// Safe tests of a pointer or a descriptor that the application passed, and that may be anything.
#pragma once

#include <cstddef>

namespace weft {

// False, and no fault, if `source` cannot be read. For a few KiB at most.
// Fails with CL_OUT_OF_RESOURCES if the process can open no more files.
bool copyIfReadable(void* target, const void* source, size_t size);

// Whether the process still has those pages.
bool isMapped(const void* start, size_t size);

// Only on Linux.
bool isSocket(int descriptor);

}  // namespace weft
