#include "compiler/emit/entry/frames.h"

#include "compiler/emit/regions/cut_loops.h"

namespace weft {

using namespace llvm;

Value* Frames::at(EntryBuilder& entry, Value* packet) const {
  IRBuilder<>& builder = entry.builder();
  Value* first =
      builder.CreateInBoundsPtrAdd(entry.item(scratchParameter), builder.getInt64(offset));
  return builder.CreateInBoundsGEP(ArrayType::get(builder.getInt8Ty(), bytes), first, packet);
}

Frames addFrames(MutableArrayRef<RegionCode> code, const Plan& plan, const VariantKey& key,
                 ScratchLayout& scratch) {
  // Most loops that might wait do not, and end before they have to save anything.
  constexpr unsigned yieldsBeforeStop = 32;
  Frames frames;
  if (!plan.yields && plan.strip.cutTrips == 0) return frames;
  for (RegionCode& region : code) {
    // A plan that yields has only one form of the region: `fast` if it is scalar, else `fallback`.
    Function*& form = plan.yields && region.fallback ? region.fallback : region.fast;
    const Resumable resumable =
        plan.yields ? makeResumable(*form, yieldsBeforeStop) : cutLoops(*form, plan.strip.cutTrips);
    if (!resumable.function) continue;
    form = resumable.function;
    frames.users.insert(resumable.function);
    frames.stopsAtBarriers |= resumable.stopsAtBarriers;
    frames.bytes = std::max(frames.bytes, resumable.frameBytes);
  }
  const uint64_t packets =
      plan.yields ? divideCeil(key.groupCapacity, plan.layout.lanes()) : plan.strip.packets.lanes();
  frames.offset = scratch.reserve(frames.bytes * packets, Align(limits::cacheLine));
  return frames;
}

}  // namespace weft
