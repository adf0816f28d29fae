// The entry function's loops for a kernel that cannot see its groups: over rows and packets.
#pragma once

#include "compiler/emit/entry/entry_builder.h"
#include "compiler/emit/entry/frames.h"

namespace weft {

// With frames, the packets of each strip take turns.
void runByItem(EntryBuilder& entry, const RegionCode& code, const Frames& frames);

}  // namespace weft
