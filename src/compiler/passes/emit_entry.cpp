#include "compiler/passes/emit_entry.h"

#include "compiler/passes/entry_builder.h"
#include "compiler/passes/remove_unused.h"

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

class GroupRunner {
 public:
  GroupRunner(EntryBuilder& entry, const Regions& regions, ArrayRef<RegionCode> code)
      : entry_(entry), builder_(entry.builder()), regions_(regions), code_(code) {}

  void run() {
    for (Type* type : regions_.state) state_.push_back(builder_.CreateAlloca(type));
    const auto rangeOf = [&](unsigned dimension) {
      return entry_.boxRange(dimension, builder_.getInt64(0), 1);
    };
    entry_.loopOverAll({rangeOf(0), rangeOf(1), rangeOf(2)}, [&](ArrayRef<Position> group) {
      for (auto [dimension, position] : enumerate(group))
        entry_.item(groupIdParameter + dimension) = position.id;
      runGroup();
    });
  }

 private:
  Value* read(unsigned state) { return builder_.CreateLoad(regions_.state[state], state_[state]); }

  void runGroup() {
    SmallVector<BasicBlock*> starts;
    for (const Region& region : regions_.regions)
      starts.push_back(entry_.newBlock(region.function->getName()));
    BasicBlock* end = entry_.newBlock("group.done");
    for (AllocaInst* variable : state_)
      builder_.CreateStore(UndefValue::get(variable->getAllocatedType()), variable);
    builder_.CreateBr(starts[0]);
    for (auto [region, code, start] : zip(regions_.regions, code_, starts)) {
      builder_.SetInsertPoint(start);
      runRegion(region, code);
      const auto target = [&](unsigned index) { return index ? starts[index] : end; };
      SwitchInst* choice = builder_.CreateSwitch(
          read(nextRegionState), target(region.successors.empty() ? 0 : region.successors[0]));
      for (const unsigned index :
           ArrayRef(region.successors).drop_front(!region.successors.empty()))
        choice->addCase(builder_.getInt32(index), target(index));
    }
    builder_.SetInsertPoint(end);
  }

  void runRegion(const Region& region, const RegionCode& code) {
    // Later packets still need the incoming values, so those are read before any packet runs.
    SmallVector<Value*> state;
    for (const unsigned input : region.inputs) state.push_back(read(input));
    for (const unsigned output : region.outputs) state.push_back(state_[output]);
    builder_.CreateStore(builder_.getInt32(0), state_[nextRegionState]);
    builder_.CreateStore(builder_.getInt32(INT32_MAX), state_[boundState]);
    Value* size = builder_.CreateTrunc(entry_.launch().groupSize(), builder_.getInt32Ty());
    if (region.opening) entry_.call(*region.opening, {entry_.item(scratchParameter), size});

    const unsigned lanes = entry_.plan().layout.lanes();
    const auto runPacket = [&](Position packet) {
      entry_.item(linearIdParameter) = packet.id;
      entry_.item(packetParameter) = builder_.CreateLShr(packet.id, Log2_32(lanes));
      entry_.item(laneParameter) = builder_.getInt32(0);
      if (!hasPartialPackets(entry_.plan(), lanes, entry_.key()))
        packet.left = builder_.getInt32(lanes);
      entry_.runPacket(code, state, entry_.isAtLeast(packet.left, lanes),
                       [&] { fallBack(*code.fallback, state, packet); });
    };
    entry_.loop("linear.id", {builder_.getInt32(0), size, lanes}, runPacket,
                [&](Value* id) { return isNeeded(id); });
  }

  void fallBack(Function& fallback, ArrayRef<Value*> state, Position packet) {
    const unsigned lanes = entry_.plan().layout.lanes();
    const unsigned partLanes = entry_.plan().fallbackLayout.lanes();
    const auto runPart = [&](Position lane) {
      entry_.item(laneParameter) = lane.id;
      entry_.item(linearIdParameter) = builder_.CreateNSWAdd(packet.id, lane.id);
      entry_.callRegion(
          fallback, state,
          entry_.firstLanes(builder_.CreateSub(packet.left, lane.id), partLanes, std::identity()));
    };
    Value* count =
        partLanes == lanes ? builder_.getInt32(lanes) : entry_.atMost(packet.left, lanes);
    entry_.loop("lane", {builder_.getInt32(0), count, partLanes}, runPart,
                [&](Value* lane) { return isNeeded(builder_.CreateNSWAdd(packet.id, lane)); });
  }

  Value* isNeeded(Value* id) { return builder_.CreateICmpSLT(id, read(boundState)); }

  EntryBuilder& entry_;
  IRBuilder<>& builder_;
  const Regions& regions_;
  ArrayRef<RegionCode> code_;
  SmallVector<AllocaInst*> state_;
};

}  // namespace

void emitEntry(const Regions& regions, const KernelInfo& info, const Plan& plan,
               const VariantKey& key, uint64_t scratchBytes, CpuLevel level) {
  Vectorizer vectorizer(level);
  SmallVector<RegionCode> code;
  for (const Region& region : regions.regions)
    code.push_back(
        vectorizeRegion(vectorizer, *region.function, plan, key, regions.regions.size() == 1));
  Function& first = *regions.regions[0].function;
  EntryBuilder entry(first, info, plan, key, scratchBytes);
  if (plan.runsByGroup) {
    GroupRunner(entry, regions, code).run();
  } else {
    runByItem(entry, code[0]);
  }
  entry.finish();
  removeUnused(*first.getParent());
}

}  // namespace weft
