// The entry points that a loader dispatches to, for one that builds a table of its own.
#pragma once

#include <string_view>

namespace weft {

// Null if the dispatch table has no entry of this name.
void* findDispatchEntry(std::string_view name);

// Null unless this system shares with Direct3D, and such a function has that name.
void* findDirect3dFunction(std::string_view name);

// What stands in for a loader's data. That of both Khronos's loader and ocl-icd is a table like
// the driver's.
void* ownLoaderData();

}  // namespace weft
