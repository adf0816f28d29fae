#include "compiler/emit/entry/run_by_group.h"

#include "compiler/emit/regions/make_resumable.h"

namespace weft {

using namespace llvm;

namespace {

using Position = EntryBuilder::Position;

class GroupRunner {
 public:
  GroupRunner(EntryBuilder& entry, const Regions& regions, ArrayRef<RegionCode> code,
              const Frames& frames)
      : entry_(entry), builder_(entry.builder()), regions_(regions), code_(code), frames_(frames) {}

  void run() {
    for (Type* type : regions_.state) state_.push_back(builder_.CreateAlloca(type));
    if (!frames_.users.empty()) isUnfinished_ = builder_.CreateAlloca(builder_.getInt1Ty());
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
    if (region.prologue) entry_.call(*region.prologue, {entry_.item(scratchParameter), size});

    if (frames_.users.contains(code.fallback ? code.fallback : code.fast))
      return runRoundRobin(code, state, size);
    const auto runPackets = [&] {
      forEachPacket(size, [&](Position packet) { runPacket(code, state, packet); });
    };
    if (!code.tileCopy) return runPackets();
    BasicBlock* byPackets = entry_.newBlock("by.packets");
    BasicBlock* done = entry_.newBlock("tile.done");
    // The ids of an earlier region's packets may not be defined here.
    for (const unsigned id : {linearIdParameter, packetParameter, laneParameter})
      entry_.item(id) = builder_.getInt32(0);
    builder_.CreateCondBr(entry_.callRegion(*code.tileCopy, state), done, byPackets);
    builder_.SetInsertPoint(byPackets);
    runPackets();
    builder_.CreateBr(done);
    builder_.SetInsertPoint(done);
  }

  void forEachPacket(Value* groupSize, function_ref<void(Position)> body) {
    entry_.loop("linear.id", {builder_.getInt32(0), groupSize, entry_.plan().layout.lanes()}, body,
                [&](Value* id) { return isNeeded(id); });
  }

  Value* numberOf(Position packet) {
    return builder_.CreateLShr(packet.id, Log2_32(entry_.plan().layout.lanes()));
  }

  void runPacket(const RegionCode& code, ArrayRef<Value*> state, Position packet) {
    const unsigned lanes = entry_.plan().layout.lanes();
    entry_.item(linearIdParameter) = packet.id;
    entry_.item(packetParameter) = numberOf(packet);
    entry_.item(laneParameter) = builder_.getInt32(0);
    if (!hasPartialPackets(entry_.plan(), lanes, entry_.key()))
      packet.left = builder_.getInt32(lanes);
    entry_.runPacket(code, state, entry_.isAtLeast(packet.left, lanes),
                     [&] { fallBack(*code.fallback, state, packet); });
  }

  // Goes round the packets until all have come to the end of the region.
  void runRoundRobin(const RegionCode& code, SmallVector<Value*> state, Value* groupSize) {
    const auto frameOf = [&](Position packet) { return frames_.at(entry_, numberOf(packet)); };
    forEachPacket(groupSize, [&](Position packet) {
      builder_.CreateStore(builder_.getInt32(packetAtStart), frameOf(packet));
    });
    BasicBlock* round = entry_.newBlock("round");
    builder_.CreateBr(round);
    builder_.SetInsertPoint(round);
    builder_.CreateStore(builder_.getFalse(), isUnfinished_);
    const auto isUnfinished = [&] {
      return builder_.CreateLoad(builder_.getInt1Ty(), isUnfinished_);
    };
    const auto placeIn = [&](Value* frame) {
      return builder_.CreateLoad(builder_.getInt32Ty(), frame);
    };
    const auto noteUnfinished = [&](Value* goesOn) {
      builder_.CreateStore(builder_.CreateOr(goesOn, isUnfinished()), isUnfinished_);
    };
    const auto repeatIfUnfinished = [&] {
      BasicBlock* done = entry_.newBlock("rounds.done");
      builder_.CreateCondBr(isUnfinished(), round, done);
      builder_.SetInsertPoint(done);
    };
    forEachPacket(groupSize, [&](Position packet) {
      Value* frame = *state.insert(state.begin(), frameOf(packet));
      runPacket(code, state, packet);
      noteUnfinished(builder_.CreateICmpSGT(placeIn(frame), builder_.getInt32(packetAtEnd)));
    });
    repeatIfUnfinished();
    if (!frames_.stopsAtBarriers) return;

    // Each packet is at a barrier or at the end, so those at a barrier may go on.
    forEachPacket(groupSize, [&](Position packet) {
      Value* frame = frameOf(packet);
      Value* place = placeIn(frame);
      Value* isAtBarrier = builder_.CreateICmpSLT(place, builder_.getInt32(packetAtEnd));
      builder_.CreateStore(builder_.CreateSelect(isAtBarrier, builder_.CreateNot(place), place),
                           frame);
      noteUnfinished(isAtBarrier);
    });
    repeatIfUnfinished();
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
  const Frames& frames_;
  SmallVector<AllocaInst*> state_;
  AllocaInst* isUnfinished_ = nullptr;
};

}  // namespace

void runByGroup(EntryBuilder& entry, const Regions& regions, ArrayRef<RegionCode> code,
                const Frames& frames) {
  GroupRunner(entry, regions, code, frames).run();
}

}  // namespace weft
