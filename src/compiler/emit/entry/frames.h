// Where packets save their values while they are suspended at a yield.
#pragma once

#include "compiler/emit/entry/entry_builder.h"
#include "compiler/ir/scratch_layout.h"

namespace weft {

struct Frames {
  // The address of a packet's frame.
  llvm::Value* at(EntryBuilder& entry, llvm::Value* packet) const;

  uint64_t offset = 0;  // In scratch.
  uint64_t bytes = 0;   // Of one.
  llvm::SmallPtrSet<const llvm::Function*, 4> users;
  bool stopsAtBarriers = false;
};

// Makes resumable the regions that yield or that the plan cuts, and reserves a frame for each
// packet that takes turns.
Frames addFrames(llvm::MutableArrayRef<RegionCode> code, const Plan& plan, const VariantKey& key,
                 ScratchLayout& scratch);

}  // namespace weft
