#include "compiler/emit/regions/make_resumable.h"

#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/SSAUpdater.h>

#include "compiler/ir/primitives.h"
#include "compiler/ir/rewriting.h"
#include "support/limits.h"

namespace weft {

using namespace llvm;

namespace {

constexpr Align frameAlignment = Align::Constant<4>();
// With more stops, a value is not saved at each of them, but lives in the frame.
constexpr size_t mostSavingStops = 8;
constexpr StringLiteral barrierMark = "weft-barrier";

bool isBarrierStop(const Instruction* yield) {
  return cast<CallInst>(yield)->hasFnAttr(barrierMark);
}

Function& withFrameParameter(Function& region) {
  SmallVector<Type*> types = {PointerType::getUnqual(region.getContext())};
  append_range(types, region.getFunctionType()->params());
  Function& function = *Function::Create(FunctionType::get(region.getReturnType(), types, false),
                                         region.getLinkage(), region.getName(), region.getParent());
  function.splice(function.end(), &region);
  for (auto [before, after] : zip(region.args(), drop_begin(function.args())))
    before.replaceAllUsesWith(&after);
  return function;
}

class Coroutine {
 public:
  Coroutine(Function& function, unsigned yieldsBeforeStop)
      : function_(function), builder_(function.getContext()), yieldsBeforeStop_(yieldsBeforeStop) {}

  // Returns the size of the frame.
  uint64_t build(ArrayRef<Instruction*> yields) {
    for (BasicBlock& block : function_)
      if (isa<ReturnInst>(block.getTerminator())) {
        builder_.SetInsertPoint(block.getTerminator());
        setPlace(packetAtEnd);
      }
    SwitchInst& dispatch = addDispatch();
    for (Instruction* yield : yields) addStop(*yield);

    const DominatorTree before(function_);
    for (auto [index, stop] : enumerate(stops_))
      dispatch.addCase(builder_.getInt32(index + 1), stop.resume);
    for (Instruction* value : valuesCutOff()) {
      if (stops_.size() > mostSavingStops) {
        moveToFrame(*value);
      } else {
        keepInFrame(*value, before);
      }
    }
    return alignTo(frameBytes_,
                   frameBytes_ > limits::cacheLine ? Align(limits::cacheLine) : frameAlignment);
  }

 private:
  struct Stop {
    BasicBlock* suspend;
    BasicBlock* resume;
  };

  Value* frame() const { return function_.getArg(0); }
  void setPlace(int place) { builder_.CreateStore(builder_.getInt32(place), frame()); }
  BasicBlock* newBlock(StringRef name) {
    return BasicBlock::Create(function_.getContext(), name, &function_);
  }

  void addReturn(BasicBlock* block) {
    ReturnInst::Create(function_.getContext(),
                       function_.getReturnType()->isVoidTy() ? nullptr : builder_.getTrue(), block);
  }

  SwitchInst& addDispatch() {
    BasicBlock& start = function_.getEntryBlock();
    builder_.SetInsertPoint(BasicBlock::Create(start.getContext(), "dispatch", &function_, &start));
    for (Instruction& instruction : make_early_inc_range(start))
      if (isa<AllocaInst>(instruction)) {
        instruction.removeFromParent();
        builder_.Insert(&instruction);
      }
    yieldsLeft_ = builder_.CreateAlloca(builder_.getInt32Ty());
    builder_.CreateStore(builder_.getInt32(yieldsBeforeStop_), yieldsLeft_);
    BasicBlock* finished = newBlock("finished");
    addReturn(finished);
    SwitchInst* dispatch =
        builder_.CreateSwitch(builder_.CreateLoad(builder_.getInt32Ty(), frame()), finished);
    dispatch->addCase(builder_.getInt32(packetAtStart), &start);
    return *dispatch;
  }

  void addStop(Instruction& yield) {
    const bool isBarrier = isBarrierStop(&yield);
    BasicBlock* head = yield.getParent();
    BasicBlock* rest = head->splitBasicBlock(&yield, "after.yield");
    yield.eraseFromParent();
    head->getTerminator()->eraseFromParent();
    const Stop stop = stops_.emplace_back(Stop{newBlock("suspend"), newBlock("resume")});

    builder_.SetInsertPoint(head);
    if (isBarrier) {
      builder_.CreateCondBr(builder_.getTrue(), stop.suspend, rest);
    } else {
      Value* left = builder_.CreateSub(builder_.CreateLoad(builder_.getInt32Ty(), yieldsLeft_),
                                       builder_.getInt32(1));
      builder_.CreateStore(left, yieldsLeft_);
      builder_.CreateCondBr(builder_.CreateIsNull(left), stop.suspend, rest);
    }
    builder_.SetInsertPoint(stop.suspend);
    const int number = stops_.size();
    setPlace(isBarrier ? ~number : number);
    addReturn(stop.suspend);
    BranchInst::Create(rest, stop.resume);
  }

  // The values to save: those that resumed code may use before it has computed them again.
  SmallVector<Instruction*> valuesCutOff() const {
    const DominatorTree now(function_);
    SmallVector<Instruction*> values;
    for (Instruction& value : instructions(function_))
      if (any_of(value.uses(), [&](const Use& use) { return !now.dominates(&value, use); }))
        values.push_back(&value);
    return values;
  }

  uint64_t reserveFor(const Value& value) {
    const uint64_t bytes = function_.getDataLayout().getTypeStoreSize(value.getType());
    // A register that straddles two lines is slow to save.
    const uint64_t offset = alignTo(
        frameBytes_, bytes >= limits::cacheLine ? Align(limits::cacheLine) : frameAlignment);
    frameBytes_ = offset + bytes;
    return offset;
  }

  void moveToFrame(Instruction& value) {
    AllocaInst* variable = DemoteRegToStack(value);
    for (User* access : variable->users()) {
      if (auto* load = dyn_cast<LoadInst>(access)) load->setAlignment(frameAlignment);
      if (auto* store = dyn_cast<StoreInst>(access)) store->setAlignment(frameAlignment);
    }
    builder_.SetInsertPoint(variable);
    variable->replaceAllUsesWith(
        builder_.CreateInBoundsPtrAdd(frame(), builder_.getInt64(reserveFor(value))));
    variable->eraseFromParent();
  }

  void keepInFrame(Instruction& value, const DominatorTree& before) {
    const uint64_t offset = reserveFor(value);
    const auto slotIn = [&](BasicBlock* block) {
      builder_.SetInsertPoint(block->getTerminator());
      return builder_.CreateInBoundsPtrAdd(frame(), builder_.getInt64(offset));
    };
    SSAUpdater updater;
    updater.Initialize(value.getType(), value.getName());
    updater.AddAvailableValue(value.getParent(), &value);
    for (const Stop& stop : stops_) {
      if (!before.dominates(value.getParent(), stop.suspend)) continue;
      builder_.CreateAlignedStore(&value, slotIn(stop.suspend), frameAlignment);
      updater.AddAvailableValue(
          stop.resume,
          builder_.CreateAlignedLoad(value.getType(), slotIn(stop.resume), frameAlignment));
    }
    rewriteLaterUses(value, updater);
  }

  Function& function_;
  IRBuilder<> builder_;
  unsigned yieldsBeforeStop_;
  AllocaInst* yieldsLeft_ = nullptr;
  SmallVector<Stop> stops_;
  uint64_t frameBytes_ = sizeof(int32_t);
};

}  // namespace

void addBarrierStop(Instruction& before) {
  addYield(before).addFnAttr(Attribute::get(before.getContext(), barrierMark));
}

Resumable makeResumable(Function& region, unsigned yieldsBeforeStop) {
  SmallVector<Instruction*> yields;
  for (Instruction& instruction : instructions(region))
    if (callsPrimitive(instruction, Primitive::yield)) yields.push_back(&instruction);
  if (yields.empty()) return {};
  Function& function = withFrameParameter(region);
  const bool stopsAtBarriers = any_of(yields, isBarrierStop);
  return {&function, Coroutine(function, yieldsBeforeStop).build(yields), stopsAtBarriers};
}

}  // namespace weft
