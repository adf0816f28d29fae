// The entry function's loops for a kernel that sees its groups: over groups, regions and packets.
#pragma once

#include "compiler/emit/entry/entry_builder.h"
#include "compiler/emit/regions/split_barriers.h"

namespace weft {

// Where each packet of a region saves its values while it is suspended at a yield.
struct Frames {
  uint64_t offset = 0;  // In scratch.
  uint64_t bytes = 0;   // Of one.
  llvm::SmallPtrSet<const llvm::Function*, 4> users;
  bool stopsAtBarriers = false;
};

// Makes the regions that yield resumable, and reserves a frame for each packet.
Frames addFrames(llvm::MutableArrayRef<RegionCode> code, uint64_t packets, ScratchLayout& scratch);

void runByGroup(EntryBuilder& entry, const Regions& regions, llvm::ArrayRef<RegionCode> code,
                const Frames& frames);

}  // namespace weft
