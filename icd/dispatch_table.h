// The entry points that a loader dispatches to, for one that builds a table of its own.
#pragma once

#include <string_view>

namespace weft {

// Null if the dispatch table has no entry of this name.
void* findDispatchEntry(std::string_view name);

}  // namespace weft
