#include "compiler/emit/entry/emit_entry.h"

#include "compiler/emit/entry/entry_builder.h"
#include "compiler/emit/entry/run_by_group.h"
#include "compiler/ir/remove_unused.h"

namespace weft {

using namespace llvm;

namespace {

using Position = EntryBuilder::Position;

// Covers a packet that the fast code did not run with packets of the fallback.
void fallBackInTile(EntryBuilder& entry, Function& fallback, Position row, Position column) {
  const Plan& plan = entry.plan();
  const Layout part = plan.fallbackLayout;
  const auto within = [&](unsigned axis, Position whole, unsigned size, unsigned step,
                          function_ref<void(Position)> body) {
    if (size == step) return body(whole);
    Value* end = entry.builder().CreateAdd(whole.id, entry.atMost(whole.left, size));
    entry.loop("part", {whole.id, end, step}, [&](Position position) {
      entry.item(globalIdParameter + plan.dimensions[axis]) = position.id;
      body(position);
    });
  };
  within(1, row, plan.layout.rows, part.rows, [&](Position rows) {
    within(0, column, plan.layout.columns, part.columns, [&](Position columns) {
      Value* mask = entry.firstLanes(columns.left, part.columns,
                                     [&](unsigned lane) { return lane % part.columns; });
      if (part.rows > 1)
        mask = entry.builder().CreateAnd(
            mask, entry.firstLanes(rows.left, part.rows,
                                   [&](unsigned lane) { return lane / part.columns; }));
      entry.callRegion(fallback, {}, mask);
    });
  });
}

void runByItem(EntryBuilder& entry, const RegionCode& code) {
  const Plan& plan = entry.plan();
  const auto rangeOf = [&](unsigned axis, unsigned step) {
    const unsigned dimension = plan.dimensions[axis];
    return entry.boxRange(dimension, entry.launch().globalOffset(dimension), step);
  };
  const EntryBuilder::Range columns = rangeOf(0, plan.layout.columns);
  entry.loopOverAll({rangeOf(1, plan.layout.rows), rangeOf(2, 1)}, [&](ArrayRef<Position> outer) {
    entry.loop("column", columns, [&](Position column) {
      for (auto [dimension, position] :
           zip(plan.dimensions, std::array{column, outer[0], outer[1]}))
        entry.item(globalIdParameter + dimension) = position.id;
      Value* isWhole = entry.isAtLeast(column.left, plan.layout.columns);
      if (plan.layout.rows > 1)
        isWhole =
            entry.builder().CreateAnd(isWhole, entry.isAtLeast(outer[0].left, plan.layout.rows));
      entry.runPacket(code, {}, isWhole,
                      [&] { fallBackInTile(entry, *code.fallback, outer[0], column); });
    });
  });
}

}  // namespace

void emitEntry(const Regions& regions, const KernelInfo& info, const Plan& plan,
               const VariantKey& key, ScratchLayout& scratch, CpuLevel level) {
  Vectorizer vectorizer(level);
  SmallVector<RegionCode> code;
  for (const Region& region : regions.regions)
    code.push_back(
        vectorizeRegion(vectorizer, *region.function, plan, key, regions.regions.size() == 1));
  const Frames frames =
      plan.yields ? addFrames(code, divideCeil(key.groupCapacity, plan.layout.lanes()), scratch)
                  : Frames();
  Function& first = *regions.regions[0].function;
  EntryBuilder entry(first, info, plan, key, scratch.totalBytes());
  if (plan.runsByGroup) {
    runByGroup(entry, regions, code, frames);
  } else {
    runByItem(entry, code[0]);
  }
  entry.finish();
  removeUnused(*first.getParent());
}

}  // namespace weft
