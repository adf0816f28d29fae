#include "compiler/emit/entry/defer_sums.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/LowerAtomic.h>

#include "compiler/emit/entry/emit_entry.h"
#include "compiler/ir/buffer_attributes.h"
#include "compiler/ir/rewriting.h"
#include "compiler/versions/llvm.h"

namespace weft {

using namespace llvm;

namespace {

constexpr size_t mostTallies = 3;
// In bytes.
constexpr uint64_t largestWindow = 2 << 20;
constexpr uint64_t smallestWindow = 256;
// Clearing and searching this many bytes of a window takes about as long as one locked addition.
constexpr uint64_t bytesPerMiss = 16;

std::optional<unsigned> talliedArgument(const Instruction& instruction) {
  const MDNode* mark = instruction.getMetadata(tallyMark);
  if (!mark || !isa<AtomicRMWInst>(instruction) || !instruction.use_empty()) return std::nullopt;
  return mdconst::extract<ConstantInt>(mark->getOperand(0))->getZExtValue();
}

class Window {
 public:
  Window(Function& entry, const ArgumentInfo& argument, const Tally& tally)
      : builder_(&entry.getEntryBlock().front()),
        type_(tally.type),
        size_(addVariable(builder_, builder_.getInt64Ty())),
        credit_(addVariable(builder_, builder_.getInt64Ty())) {
    const auto at = [&](unsigned parameter, uint64_t offset) {
      return builder_.CreateInBoundsPtrAdd(entry.getArg(parameter), builder_.getInt64(offset));
    };
    buffer_ =
        builder_.CreateLoad(builder_.getPtrTy(globalSpace), at(argumentsOfEntry, argument.offset));
    start_ = at(scratchOfEntry, tally.window);
    // Atomics are aligned. If the buffer is not, each would straddle two of the window's elements,
    // and lose the carry between them.
    Value* isAligned =
        builder_.CreateIsNull(builder_.CreateAnd(numberOf(buffer_), elementBytes() - 1));
    limit_ =
        builder_.CreateSelect(isAligned, builder_.getInt64(largestWindow), builder_.getInt64(0));
    builder_.CreateStore(builder_.getInt64(0), size_);
    builder_.CreateStore(builder_.getInt64(0), credit_);
  }

  void defer(AtomicRMWInst& sum) {
    builder_.SetInsertPoint(&sum);
    Value* offset = builder_.CreateSub(numberOf(sum.getPointerOperand()), numberOf(buffer_));
    Instruction* inside = nullptr;
    Instruction* outside = nullptr;
    SplitBlockAndInsertIfThenElse(builder_.CreateICmpULT(offset, read(size_)), &sum, &inside,
                                  &outside);
    builder_.SetInsertPoint(inside);
    Value* own = builder_.CreateInBoundsPtrAdd(start_, offset);
    builder_.CreateStore(buildAtomicRMWValue(sum.getOperation(), builder_,
                                             builder_.CreateLoad(type_, own), sum.getValOperand()),
                         own);
    builder_.SetInsertPoint(outside);
    enter(builder_.CreateIsNotNull(sum.getValOperand()));
    sum.removeFromParent();
    builder_.Insert(&sum);
    growIfEarned(offset);
  }

  void passOn(ReturnInst& end) {
    builder_.SetInsertPoint(&end);
    Value* size = read(size_);
    enter(builder_.CreateIsNotNull(size));
    Value* count = builder_.CreateUDiv(size, builder_.getInt64(elementBytes()));
    const auto [body, index] =
        SplitBlockAndInsertSimpleForLoop(count, placeOf(*builder_.GetInsertPoint()));
    builder_.SetInsertPoint(body);
    Value* total = builder_.CreateLoad(type_, builder_.CreateInBoundsGEP(type_, start_, index));
    // An element that the kernel has not touched may not exist.
    enter(builder_.CreateIsNotNull(total));
    builder_.CreateAtomicRMW(AtomicRMWInst::Add, builder_.CreateGEP(type_, buffer_, index), total,
                             MaybeAlign(), AtomicOrdering::Monotonic);
  }

 private:
  uint64_t elementBytes() const { return type_->getScalarSizeInBits() / 8; }
  Value* numberOf(Value* pointer) {
    return builder_.CreatePtrToInt(pointer, builder_.getInt64Ty());
  }
  Value* read(AllocaInst* variable) { return builder_.CreateLoad(builder_.getInt64Ty(), variable); }

  void enter(Value* condition, MDNode* weights = nullptr) {
    builder_.SetInsertPoint(
        SplitBlockAndInsertIfThen(condition, builder_.GetInsertPoint(), false, weights));
  }

  void growIfEarned(Value* offset) {
    Value* credit = builder_.CreateAdd(read(credit_), builder_.getInt64(bytesPerMiss));
    builder_.CreateStore(credit, credit_);
    Value* last = builder_.CreateOr(offset, smallestWindow - 1);
    Value* bound = builder_.CreateBinaryIntrinsic(Intrinsic::umin, credit, limit_);
    enter(builder_.CreateICmpULT(last, bound),
          MDBuilder(builder_.getContext()).createUnlikelyBranchWeights());
    Value* size = builder_.CreateAdd(last, builder_.getInt64(1));
    Value* before = read(size_);
    builder_.CreateMemSet(builder_.CreateInBoundsPtrAdd(start_, before), builder_.getInt8(0),
                          builder_.CreateSub(size, before), Align(limits::cacheLine));
    builder_.CreateStore(size, size_);
  }

  IRBuilder<> builder_;
  Type* type_;
  AllocaInst* size_;    // In bytes, as is the next.
  AllocaInst* credit_;  // What the locked additions so far would have paid for.
  Value* buffer_;
  Value* start_;
  Value* limit_;  // Of the size.
};

}  // namespace

std::vector<Tally> reserveTallies(Function& kernel, ScratchLayout& scratch) {
  std::vector<Tally> tallies;
  for (const Instruction& instruction : instructions(kernel)) {
    const std::optional<unsigned> argument = talliedArgument(instruction);
    if (argument && tallies.size() < mostTallies &&
        std::ranges::count(tallies, *argument, &Tally::argument) == 0)
      tallies.push_back({*argument, instruction.getType(),
                         scratch.reserve(largestWindow, Align(limits::cacheLine))});
  }
  return tallies;
}

void deferSums(Module& module, const KernelInfo& info, ArrayRef<Tally> tallies) {
  Function& entry = *module.getFunction(entryName);
  for (const Tally& tally : tallies) {
    SmallVector<AtomicRMWInst*> sums;
    ReturnInst* end = nullptr;
    for (Instruction& instruction : instructions(entry)) {
      if (talliedArgument(instruction) == tally.argument && instruction.getType() == tally.type)
        sums.push_back(cast<AtomicRMWInst>(&instruction));
      if (isa<ReturnInst>(instruction)) end = cast<ReturnInst>(&instruction);
    }
    if (!end) return;
    Window window(entry, info.arguments[tally.argument], tally);
    for (AtomicRMWInst* sum : sums) window.defer(*sum);
    window.passOn(*end);
  }
}

}  // namespace weft
