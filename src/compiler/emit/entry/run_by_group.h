// The entry function's loops for a kernel that sees its groups: over groups, regions and packets.
#pragma once

#include "compiler/emit/entry/entry_builder.h"
#include "compiler/emit/entry/frames.h"
#include "compiler/emit/regions/split_barriers.h"

namespace weft {

void runByGroup(EntryBuilder& entry, const Regions& regions, llvm::ArrayRef<RegionCode> code,
                const Frames& frames);

}  // namespace weft
