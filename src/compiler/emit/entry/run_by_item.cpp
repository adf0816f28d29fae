#include "compiler/emit/entry/run_by_item.h"

#include "compiler/emit/regions/make_resumable.h"

namespace weft {

using namespace llvm;

namespace {

using Position = EntryBuilder::Position;

// Along a row, across rows, and in the third dimension.
using Place = std::array<Position, 3>;

class ItemRunner {
 public:
  ItemRunner(EntryBuilder& entry, const RegionCode& code, const Frames& frames)
      : entry_(entry),
        builder_(entry.builder()),
        plan_(entry.plan()),
        code_(code),
        frames_(frames),
        strip_(plan_.strip.packets) {}

  void run() {
    if (!frames_.users.empty()) {
      nextFrame_ = builder_.CreateAlloca(builder_.getInt32Ty());
      isUnfinished_ = builder_.CreateAlloca(builder_.getInt1Ty());
    }
    const auto rangeOf = [&](unsigned axis, unsigned step) {
      const unsigned dimension = plan_.dimensions[axis];
      return entry_.boxRange(dimension, entry_.launch().globalOffset(dimension), step);
    };
    const EntryBuilder::Range columns = rangeOf(0, plan_.layout.columns * strip_.columns);
    const EntryBuilder::Range rows = rangeOf(1, plan_.layout.rows * strip_.rows);
    entry_.loopOverAll({rows, rangeOf(2, 1)}, [&](ArrayRef<Position> outer) {
      entry_.loop("column", columns, [&](Position column) {
        const Place place = {column, outer[0], outer[1]};
        if (!frames_.users.empty()) return runInTurns(place);
        forEachPacket(place, [&](Place packet) { runPacket(packet, {}, [] {}); });
      });
    });
  }

 private:
  // Calls `body` for each part, of `inner` work-items, of the `outer` that start at `place`.
  void forEachPart(Place place, Layout outer, Layout inner, function_ref<void(Place)> body) {
    const auto within = [&](unsigned axis, unsigned size, unsigned step,
                            function_ref<void()> next) {
      if (size == step) return next();
      const Position whole = place[axis];
      Value* end = builder_.CreateAdd(whole.id, entry_.atMost(whole.left, size));
      entry_.loop("part", {whole.id, end, step}, [&](Position position) {
        place[axis] = position;
        next();
      });
    };
    within(1, outer.rows, inner.rows,
           [&] { within(0, outer.columns, inner.columns, [&] { body(place); }); });
  }

  void forEachPacket(const Place& strip, function_ref<void(Place)> body) {
    const Layout items = {plan_.layout.rows * strip_.rows, plan_.layout.columns * strip_.columns};
    forEachPart(strip, items, plan_.layout, body);
  }

  void setIds(const Place& place) {
    for (auto [dimension, position] : zip(plan_.dimensions, place))
      entry_.item(globalIdParameter + dimension) = position.id;
  }

  void runPacket(const Place& place, ArrayRef<Value*> frame, function_ref<void()> afterFallback) {
    setIds(place);
    Value* isWhole = entry_.isAtLeast(place[0].left, plan_.layout.columns);
    if (plan_.layout.rows > 1)
      isWhole = builder_.CreateAnd(isWhole, entry_.isAtLeast(place[1].left, plan_.layout.rows));
    entry_.runPacket(code_, frame, isWhole, [&] {
      forEachPart(place, plan_.layout, plan_.fallbackLayout, [&](Place part) { fallBack(part); });
      afterFallback();
    });
  }

  void fallBack(const Place& place) {
    const Layout part = plan_.fallbackLayout;
    setIds(place);
    Value* mask = entry_.firstLanes(place[0].left, part.columns,
                                    [&](unsigned lane) { return lane % part.columns; });
    if (part.rows > 1)
      mask = builder_.CreateAnd(
          mask, entry_.firstLanes(place[1].left, part.rows,
                                  [&](unsigned lane) { return lane / part.columns; }));
    entry_.callRegion(*code_.fallback, {}, mask);
  }

  // Goes round the packets until all have ended. The fallback runs a packet to its end at once.
  void runInTurns(const Place& place) {
    entry_.loop("frame", {builder_.getInt32(0), builder_.getInt32(strip_.lanes()), 1},
                [&](Position packet) { setPlace(frames_.at(entry_, packet.id), packetAtStart); });
    BasicBlock* round = entry_.newBlock("round");
    builder_.CreateBr(round);
    builder_.SetInsertPoint(round);
    builder_.CreateStore(builder_.getInt32(0), nextFrame_);
    builder_.CreateStore(builder_.getFalse(), isUnfinished_);
    forEachPacket(place, [&](Place packet) { takeTurn(packet); });
    BasicBlock* done = entry_.newBlock("strip.done");
    builder_.CreateCondBr(builder_.CreateLoad(builder_.getInt1Ty(), isUnfinished_), round, done);
    builder_.SetInsertPoint(done);
  }

  void takeTurn(const Place& packet) {
    Value* number = builder_.CreateLoad(builder_.getInt32Ty(), nextFrame_);
    builder_.CreateStore(builder_.CreateAdd(number, builder_.getInt32(1)), nextFrame_);
    Value* frame = frames_.at(entry_, number);
    const auto hasEnded = [&] {
      return builder_.CreateICmpEQ(builder_.CreateLoad(builder_.getInt32Ty(), frame),
                                   builder_.getInt32(packetAtEnd));
    };
    BasicBlock* turn = entry_.newBlock("turn");
    BasicBlock* next = entry_.newBlock("turn.done");
    builder_.CreateCondBr(hasEnded(), next, turn);
    builder_.SetInsertPoint(turn);
    runPacket(packet, frame, [&] { setPlace(frame, packetAtEnd); });
    Value* earlier = builder_.CreateLoad(builder_.getInt1Ty(), isUnfinished_);
    builder_.CreateStore(builder_.CreateOr(earlier, builder_.CreateNot(hasEnded())), isUnfinished_);
    builder_.CreateBr(next);
    builder_.SetInsertPoint(next);
  }

  void setPlace(Value* frame, int place) { builder_.CreateStore(builder_.getInt32(place), frame); }

  EntryBuilder& entry_;
  IRBuilder<>& builder_;
  const Plan& plan_;
  const RegionCode& code_;
  const Frames& frames_;
  Layout strip_;
  AllocaInst* nextFrame_ = nullptr;
  AllocaInst* isUnfinished_ = nullptr;
};

}  // namespace

void runByItem(EntryBuilder& entry, const RegionCode& code, const Frames& frames) {
  ItemRunner(entry, code, frames).run();
}

}  // namespace weft
