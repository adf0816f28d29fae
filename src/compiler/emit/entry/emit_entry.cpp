#include "compiler/emit/entry/emit_entry.h"

#include "compiler/emit/entry/entry_builder.h"
#include "compiler/emit/entry/run_by_group.h"
#include "compiler/emit/entry/run_by_item.h"
#include "compiler/ir/remove_unused.h"

namespace weft {

using namespace llvm;

void emitEntry(const Regions& regions, const KernelInfo& info, const Plan& plan,
               const VariantKey& key, ScratchLayout& scratch, CpuLevel level) {
  Vectorizer vectorizer(level);
  SmallVector<RegionCode> code;
  for (const Region& region : regions.regions)
    code.push_back(
        vectorizeRegion(vectorizer, *region.function, plan, key, regions.regions.size() == 1));
  const Frames frames = addFrames(code, plan, key, scratch);
  Function& first = *regions.regions[0].function;
  EntryBuilder entry(first, info, plan, key, scratch.totalBytes());
  if (plan.runsByGroup) {
    runByGroup(entry, regions, code, frames);
  } else {
    runByItem(entry, code[0], frames);
  }
  entry.finish();
  removeUnused(*first.getParent());
}

}  // namespace weft
