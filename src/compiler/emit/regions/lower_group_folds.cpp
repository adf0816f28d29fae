#include "compiler/emit/regions/lower_group_folds.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/IR/MDBuilder.h>

#include "compiler/analysis/steady_loads.h"
#include "compiler/emit/widen/fold.h"
#include "compiler/ir/primitives.h"

namespace weft {

using namespace llvm;

namespace {

// A reduction keeps this many running totals, enough to hide the latency of an addition. A smaller
// group does with fewer and gets the same bits, since the others would stay neutral.
constexpr unsigned mostTotals = 32;
constexpr unsigned scanLength = 16;

// Writes the function that runs between two regions.
class Prologue {
 public:
  Prologue(Function& function, FoldOperator op, Type* type, const VariantKey& key)
      : function_(function),
        builder_(BasicBlock::Create(function.getContext(), "", &function)),
        fold_(builder_, op),
        type_(type),
        key_(key) {}

  void reduce(uint64_t slots, uint64_t result) {
    const std::optional<Fold> quick = fold_.ignoringNans(type_);
    Value* total = totalOf(quick.value_or(fold_), slots);
    builder_.CreateStore(total, address(result));
    if (quick) {
      // The fold that ignores NaNs also gives infinity if every operand is NaN, so check that case.
      BasicBlock* again = newBlock("fold.again");
      BasicBlock* end = newBlock("fold.end");
      builder_.CreateCondBr(builder_.CreateFCmpOEQ(total, fold_.identity(type_)), again, end,
                            MDBuilder(function_.getContext()).createUnlikelyBranchWeights());
      builder_.SetInsertPoint(again);
      builder_.CreateStore(totalOf(fold_, slots), address(result));
      builder_.CreateBr(end);
      builder_.SetInsertPoint(end);
    }
    builder_.CreateRetVoid();
  }

  void scan(uint64_t slots, bool isInclusive) {
    carryThrough(fold_, slots, scanLength, [&](Value* before, LoadInst* values, Value*) {
      Value* own = fold_.scan(values);
      builder_.CreateAlignedStore(fold_.apply(before, isInclusive ? own : fold_.shiftUp(own)),
                                  values->getPointerOperand(), values->getAlign());
      const SmallVector<int, scanLength> last(scanLength, scanLength - 1);
      return fold_.apply(before, builder_.CreateShuffleVector(own, last));
    });
    if (!isInclusive) builder_.CreateStore(fold_.identity(type_), address(slots));
    builder_.CreateRetVoid();
  }

 private:
  BasicBlock* newBlock(StringRef name) {
    return BasicBlock::Create(function_.getContext(), name, &function_);
  }

  Value* totalOf(const Fold& fold, uint64_t slots) {
    const unsigned count = std::min<size_t>(mostTotals, std::bit_ceil(key_.groupCapacity));
    Value* totals =
        carryThrough(fold, slots, count, [&](Value* before, LoadInst* values, Value* left) {
          Value* after = fold.apply(before, values);
          if (key_.localSize && key_.groupCapacity % count == 0) return after;
          Value* indices = builder_.CreateStepVector(FixedVectorType::get(left->getType(), count));
          Value* isItem = builder_.CreateICmpSLT(indices, builder_.CreateVectorSplat(count, left));
          return builder_.CreateSelect(isItem, after, before);
        });
    return fold.reduce(totals);
  }

  Value* address(uint64_t offset) {
    return builder_.CreateInBoundsPtrAdd(function_.getArg(0), builder_.getInt64(offset));
  }

  // Loops over the slots, `count` at a time, with a vector that starts out neutral.
  Value* carryThrough(const Fold& fold, uint64_t slots, unsigned count,
                      function_ref<Value*(Value* carried, LoadInst* values, Value* left)> step) {
    Value* size = function_.getArg(1);
    Type* vector = FixedVectorType::get(type_, count);
    BasicBlock* start = builder_.GetInsertBlock();
    BasicBlock* loop = newBlock("fold");
    BasicBlock* done = newBlock("fold.done");
    builder_.CreateBr(loop);
    builder_.SetInsertPoint(loop);
    PHINode* first = builder_.CreatePHI(size->getType(), 2);
    PHINode* carried = builder_.CreatePHI(vector, 2);
    LoadInst* values = builder_.CreateAlignedLoad(
        vector, builder_.CreateInBoundsGEP(type_, address(slots), first),
        commonAlignment(Align(64), function_.getDataLayout().getTypeAllocSize(vector)));
    Value* result = step(carried, values, builder_.CreateSub(size, first));
    Value* next = builder_.CreateNSWAdd(first, builder_.getInt32(count));
    builder_.CreateCondBr(builder_.CreateICmpSLT(next, size), loop, done);
    first->addIncoming(builder_.getInt32(0), start);
    first->addIncoming(next, loop);
    carried->addIncoming(fold.neutral(vector), start);
    carried->addIncoming(result, loop);
    builder_.SetInsertPoint(done);
    return result;
  }

  Function& function_;
  IRBuilder<> builder_;
  Fold fold_;
  Type* type_;
  const VariantKey& key_;
};

void lower(Function& primitive, uint64_t slots, const VariantKey& key, ScratchLayout& scratch) {
  Module& module = *primitive.getParent();
  IRBuilder<> builder(module.getContext());
  Type* type = primitive.getReturnType();
  const Primitive kind = primitiveOf(primitive);
  const FoldOperator op = foldOperatorOf(primitive);
  Function& prologue = *Function::Create(
      FunctionType::get(builder.getVoidTy(), {builder.getPtrTy(), builder.getInt32Ty()}, false),
      Function::InternalLinkage, primitive.getName().split("_and_").second, module);
  // A scan leaves its results in the slots.
  std::optional<uint64_t> result;
  if (kind == Primitive::groupReduce) {
    result = scratch.reserve(sizeof(uint64_t), Align(8));
    Prologue(prologue, op, type, key).reduce(slots, *result);
  } else {
    Prologue(prologue, op, type, key).scan(slots, kind == Primitive::groupScanInclusive);
  }

  const FunctionCallee barrier = module.getOrInsertFunction(
      (nameOf(Primitive::barrier) + ".then").str(), builder.getVoidTy(), builder.getPtrTy());
  for (User* user : make_early_inc_range(primitive.users())) {
    auto* call = cast<CallInst>(user);
    builder.SetInsertPoint(call);
    Value* id = itemParameter(*call->getFunction(), linearIdParameter);
    Value* array = scratchAddress(builder, slots, laneSpace);
    Value* slot =
        builder.CreateInBoundsGEP(type, array, builder.CreateZExt(id, builder.getInt64Ty()));
    builder.CreateStore(call->getArgOperand(0), slot);
    builder.CreateCall(barrier, &prologue);
    LoadInst* folded =
        builder.CreateLoad(type, result ? scratchAddress(builder, *result, localSpace) : slot);
    if (result) markSteady(*folded);
    call->replaceAllUsesWith(folded);
    call->eraseFromParent();
  }
  primitive.eraseFromParent();
}

}  // namespace

void lowerGroupFolds(Module& module, const VariantKey& key, ScratchLayout& scratch) {
  // Folds of one size share their slots: a work-item has read its own before it writes it again.
  SmallDenseMap<unsigned, uint64_t> slotsBySize;
  for (Function& function : make_early_inc_range(module)) {
    if (!isPrimitive(function, Primitive::anyGroupFold)) continue;
    const unsigned bytes = function.getReturnType()->getScalarSizeInBits() / 8;
    const auto [slots, isNew] = slotsBySize.try_emplace(bytes);
    if (isNew)
      slots->second = scratch.reserve(alignTo(key.groupCapacity, mostTotals) * bytes, Align(64));
    lower(function, slots->second, key, scratch);
  }
}

}  // namespace weft
