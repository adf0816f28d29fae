#include "compiler/emit/widen/packet.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/MDBuilder.h>

#include "compiler/emit/widen/transpose.h"
#include "compiler/ir/item_parameters.h"
#include "compiler/ir/rewriting.h"
#include "compiler/ir/wide_values.h"
#include "compiler/versions/llvm.h"
#include "support/kernel_abi.h"

namespace weft {

using namespace llvm;

namespace {

// A vector of three elements would take the room of four.
Type* unpadded(Type* itemType) {
  return ArrayType::get(itemType->getScalarType(), elementCount(itemType));
}

Value* loadItem(IRBuilder<>& builder, Type* itemType, AllocaInst* array, Value* lane) {
  return builder.CreateAlignedLoad(itemType,
                                   builder.CreateInBoundsGEP(unpadded(itemType), array, lane),
                                   array->getDataLayout().getABITypeAlign(unpadded(itemType)));
}

}  // namespace

Packet::Packet(const ShapeAnalysis& shapes, CpuLevel level, Function& target)
    : shapes_(shapes), level_(level), target_(target), builder_(newBlock("entry")) {}

bool Packet::isFull() const {
  const auto* constant = dyn_cast<Constant>(mask_);
  return constant && constant->isAllOnesValue();
}

Value* Packet::rowMask(unsigned row) {
  return slice(builder_, mask_, row * layout().columns, layout().columns);
}

SmallVector<Type*, 1> Packet::partTypes(Type* type, Shape shape, Layout layout) {
  if (!shape.isRegular()) return {wideType(type, layout.lanes())};
  return SmallVector<Type*, 1>(shape.baseCount(layout), type);
}

Packet::Parts Packet::partsAs(Value* value, Shape shape) {
  if (!shape.isRegular()) return {wide(value)};
  Parts parts;
  for (unsigned row = 0; row < shape.baseCount(layout()); ++row) parts.push_back(base(value, row));
  return parts;
}

Type* Packet::offsetType(Type* type) { return type->isPointerTy() ? builder_.getInt64Ty() : type; }

Value* Packet::offsetBy(Value* base, Value* offset) {
  if (auto* constant = dyn_cast<Constant>(offset);
      constant && constant->isNullValue() && !offset->getType()->isVectorTy())
    return base;
  if (base->getType()->isPtrOrPtrVectorTy()) return builder_.CreatePtrAdd(base, offset);
  return builder_.CreateAdd(base, offset);
}

Value* Packet::base(Value* value, unsigned row) {
  if (!isa<Instruction, Argument>(value)) return value;
  const Parts& parts = parts_.at(value);
  const std::optional<int64_t> rowStep = shapeOf(value).rowStep;
  if (!rowStep) return parts[row];
  if (row == 0 || *rowStep == 0) return parts[0];
  const uint64_t offset = static_cast<uint64_t>(*rowStep) * row;
  return offsetBy(parts[0], truncatedInteger(offsetType(value->getType()), offset));
}

Value* Packet::spread(Value* base, int64_t stride, int64_t rowStep, Layout layout) {
  Value* bases = splat(builder_, base, layout.lanes());
  if (stride == 0 && rowStep == 0) return bases;
  SmallVector<Constant*, 32> offsets;
  for (uint64_t row = 0; row < layout.rows; ++row)
    for (uint64_t column = 0; column < layout.columns; ++column)
      offsets.push_back(
          truncatedInteger(offsetType(base->getType()), row * rowStep + column * stride));
  return offsetBy(bases, ConstantVector::get(offsets));
}

// The backend would join the rows' masks with several instructions for each lane.
Value* Packet::maskOfRows(Value* condition) {
  const unsigned columns = layout().columns;
  const unsigned bits = std::max(columns, std::min(lanes(), 64U));
  SmallVector<Value*> parts;
  for (unsigned first = 0; first < lanes(); first += bits) {
    SmallVector<Value*> rows;
    // A row with no active lane may have poison, which must not spoil the others.
    for (unsigned low = 0; low < bits; low += columns)
      rows.push_back(builder_.CreateAnd(
          builder_.CreateSExt(builder_.CreateFreeze(base(condition, (first + low) / columns)),
                              builder_.getIntNTy(bits)),
          APInt::getBitsSet(bits, low, low + columns)));
    parts.push_back(
        builder_.CreateBitCast(builder_.CreateOr(rows), wideType(condition->getType(), bits)));
  }
  return concatenate(builder_, parts);
}

// A load broadcasts for nothing, but a result in a register takes a shuffle. So a number that has
// just been loaded is better negated in all lanes, or in a loop multiplied by an invariant there.
bool Packet::isCheaperWide(const Instruction& operation) const {
  const auto isLoad = IsaPred<LoadInst>;
  if (isa<UnaryOperator>(operation)) return isLoad(operation.getOperand(0));
  const Loop* loop = shapes_.schedule().loops().getLoopFor(operation.getParent());
  if (!loop || operation.getOpcode() != Instruction::FMul || !operation.hasOneUse() ||
      operation.getType()->isVectorTy())
    return false;
  const auto [first, second] = std::pair(operation.getOperand(0), operation.getOperand(1));
  return (isLoad(first) && loop->isLoopInvariant(second)) ||
         (isLoad(second) && loop->isLoopInvariant(first));
}

Value* Packet::wide(Value* value) {
  const Shape shape = shapeOf(value);
  if (!shape.isRegular()) return parts_.at(value)[0];
  if (auto* operation = dyn_cast<Instruction>(value); operation && isCheaperWide(*operation)) {
    const auto operands = map_to_vector(operation->operands(), [&](Use& use) { return wide(use); });
    Value* result = builder_.CreateNAryOp(operation->getOpcode(), operands);
    if (auto* made = dyn_cast<Instruction>(result)) made->copyFastMathFlags(operation);
    return result;
  }
  if (shape.rowStep) return spread(base(value), shape.stride, *shape.rowStep, layout());
  if (Value* given = wides_.lookup(value)) return given;
  if (auto* part = dyn_cast<ExtractElementInst>(value);
      part && wides_.contains(part->getOperand(0)))
    if (const auto* place = dyn_cast<ConstantInt>(part->getOperand(1)))
      return element(part->getOperand(0),
                     place->getLimitedValue(elementCount(part->getVectorOperandType()) - 1));
  if (value->getType()->isIntegerTy(1) && level_ == CpuLevel::avx512 && layout().rows > 1)
    return maskOfRows(value);
  SmallVector<Value*> rows;
  for (unsigned row = 0; row < layout().rows; ++row)
    rows.push_back(spread(base(value, row), shape.stride, 0, {1, layout().columns}));
  return concatenate(builder_, rows);
}

Value* Packet::item(Value* value, Value* lane) {
  const Shape shape = shapeOf(value);
  if (shape.isUniform()) return base(value);
  const auto* known = dyn_cast<ConstantInt>(lane);
  if (!known || !shape.isRegular()) {
    const IRBuilderBase::InsertPoint here = builder_.saveIP();
    if (beforeLaneLoop_) builder_.SetInsertPoint(beforeLaneLoop_);
    Value* all = wide(value);
    builder_.restoreIP(here);
    return inLane(all, value->getType(), lane);
  }
  Value* rowBase = base(value, known->getZExtValue() / layout().columns);
  if (shape.stride == 0) return rowBase;
  const uint64_t offset = known->getZExtValue() % layout().columns * shape.stride;
  return offsetBy(rowBase, truncatedInteger(offsetType(value->getType()), offset));
}

bool Packet::liesLikeArray(Type* itemType) const {
  Type* element = itemType->getScalarType();
  return itemType->isSingleValueType() &&
         dataLayout().getTypeSizeInBits(element) == dataLayout().getTypeAllocSizeInBits(element);
}

// Left to the backend, the whole vector would be written to the stack again for every lane.
Value* Packet::inLane(Value* wide, Type* itemType, Value* lane) {
  if (!beforeLaneLoop_ || !liesLikeArray(itemType))
    return extractLane(builder_, wide, itemType, lane);
  AllocaInst* array = newArray(itemType);
  IRBuilder<>(beforeLaneLoop_).CreateAlignedStore(wide, array, array->getAlign());
  return loadItem(builder_, itemType, array, lane);
}

Value* Packet::element(Value* vector, unsigned index) {
  if (auto* insertion = dyn_cast<InsertElementInst>(vector))
    if (const auto* place = dyn_cast<ConstantInt>(insertion->getOperand(2)))
      return place->equalsInt(index) ? wide(insertion->getOperand(1))
                                     : element(insertion->getOperand(0), index);
  if (shapeOf(vector).isUniform())
    return splat(builder_, builder_.CreateExtractElement(base(vector), index), lanes());
  auto& elements = elements_[{vector, builder_.GetInsertBlock()}];
  if (elements.empty()) {
    Value* whole = wide(vector);
    const unsigned count = elementCount(vector->getType());
    elements = joined_.lookup(whole);
    if (elements.size() != count) elements = splitElements(builder_, whole, count, level_);
  }
  return elements[index];
}

Value* Packet::join(ArrayRef<Value*> elements) {
  Value* whole = joinElements(builder_, elements, level_);
  joined_[whole].assign(elements.begin(), elements.end());
  return whole;
}

Instruction* Packet::copyForRow(const Instruction& instruction, unsigned row) {
  Instruction* copy = instruction.clone();
  for (Use& operand : copy->operands()) operand.set(base(operand, row));
  return builder_.Insert(copy, instruction.getName());
}

BasicBlock* Packet::newBlock(const Twine& name) {
  return BasicBlock::Create(target_.getContext(), name, &target_);
}

AllocaInst* Packet::newArray(Type* itemType) {
  AllocaInst* array = addVariable(builder_, ArrayType::get(unpadded(itemType), lanes()));
  array->setAlignment(std::max(array->getAlign(), Align(registerBytes(level_))));
  return array;
}

Value* Packet::harmlessPlace(Type* pointerType) {
  Function& scalar = *shapes_.schedule().order()[0]->getParent();
  Value* harmless = builder_.CreatePtrAdd(base(itemParameter(scalar, scratchParameter)),
                                          builder_.getInt64(scratchMargin));
  return builder_.CreatePointerBitCastOrAddrSpaceCast(harmless, pointerType);
}

Value* Packet::harmlessUnless(Value* isActive, Value* address) {
  Value* choice = builder_.CreateSelect(isActive, address, harmlessPlace(address->getType()));
  // Without this, the backend would make a branch of it.
  if (auto* select = dyn_cast<SelectInst>(choice))
    select->setMetadata(LLVMContext::MD_unpredictable, MDNode::get(select->getContext(), {}));
  return choice;
}

Value* Packet::either(Value* condition, Emitter usual, Emitter otherwise) {
  const std::array sides = {newBlock("usual"), newBlock("otherwise")};
  BasicBlock* after = newBlock("after");
  builder_.CreateCondBr(condition, sides[0], sides[1],
                        MDBuilder(target_.getContext()).createBranchWeights(8, 1));
  SmallVector<std::pair<Value*, BasicBlock*>, 2> results;
  for (auto [side, emit] : zip(sides, std::array{usual, otherwise})) {
    builder_.SetInsertPoint(side);
    Value* result = emit();
    results.emplace_back(result, builder_.GetInsertBlock());
    builder_.CreateBr(after);
  }
  builder_.SetInsertPoint(after);
  if (!results[0].first || results[0].first->getType()->isVoidTy()) return nullptr;
  PHINode* merged = builder_.CreatePHI(results[0].first->getType(), 2);
  for (auto [result, block] : results) merged->addIncoming(result, block);
  return merged;
}

Value* Packet::forEachLane(Type* itemType, function_ref<Value*(Value*)> body) {
  Type* resultType = wideType(itemType, lanes());
  AllocaInst* results = nullptr;
  if (!itemType->isVoidTy()) {
    results = liesLikeArray(itemType) ? newArray(itemType) : addVariable(builder_, resultType);
    builder_.CreateAlignedStore(Constant::getNullValue(resultType), results, results->getAlign());
  }
  const auto resultsSoFar = [&] {
    return builder_.CreateAlignedLoad(resultType, results, results->getAlign());
  };
  Value* bits =
      builder_.CreateZExt(laneBits(builder_, mask_), builder_.getIntNTy(std::max(lanes(), 64U)));
  BasicBlock* loop = newBlock("lane");
  beforeLaneLoop_ = builder_.CreateBr(loop);
  builder_.SetInsertPoint(loop);
  PHINode* remaining = builder_.CreatePHI(bits->getType(), 2);

  Value* lane = firstSetBit(builder_, remaining);
  Value* result = body(lane);
  if (results && liesLikeArray(itemType)) {
    builder_.CreateAlignedStore(result,
                                builder_.CreateInBoundsGEP(unpadded(itemType), results, lane),
                                dataLayout().getABITypeAlign(unpadded(itemType)));
  } else if (results) {
    builder_.CreateStore(insertLane(builder_, resultsSoFar(), result, lane), results);
  }
  Value* rest = builder_.CreateAnd(
      remaining, builder_.CreateSub(remaining, ConstantInt::get(bits->getType(), 1)));
  remaining->addIncoming(bits, std::exchange(beforeLaneLoop_, nullptr)->getParent());
  remaining->addIncoming(rest, builder_.GetInsertBlock());
  BasicBlock* after = newBlock("lanes.done");
  builder_.CreateCondBr(builder_.CreateIsNotNull(rest), loop, after);
  builder_.SetInsertPoint(after);
  return results ? resultsSoFar() : nullptr;
}

Value* Packet::forAllLanes(function_ref<Value*(Value*)> body) {
  SmallVector<Value*, 32> results;
  for (unsigned lane = 0; lane < lanes(); ++lane) results.push_back(body(builder_.getInt64(lane)));
  return results[0]->getType()->isVoidTy() ? nullptr : fromLanes(builder_, results);
}

void Packet::loopOverAllLanes(unsigned step, function_ref<void(Value*)> body) {
  BasicBlock* before = builder_.GetInsertBlock();
  BasicBlock* loop = newBlock("lanes");
  builder_.CreateBr(loop);
  builder_.SetInsertPoint(loop);
  PHINode* first = builder_.CreatePHI(builder_.getInt64Ty(), 2);
  for (unsigned i = 0; i < step; ++i) body(builder_.CreateNSWAdd(first, builder_.getInt64(i)));
  Value* next = builder_.CreateNSWAdd(first, builder_.getInt64(step));
  first->addIncoming(builder_.getInt64(0), before);
  first->addIncoming(next, builder_.GetInsertBlock());
  BasicBlock* after = newBlock("lanes.done");
  builder_.CreateCondBr(builder_.CreateICmpSLT(next, builder_.getInt64(lanes())), loop, after);
  builder_.SetInsertPoint(after);
}

LaneArray::LaneArray(Packet& packet, Value* wide, Type* itemType)
    : packet_(packet), wide_(wide), itemType_(itemType) {
  if (packet.level() < CpuLevel::avx2 || packet.lanes() < 8 || !packet.liesLikeArray(itemType))
    return;
  array_ = packet.newArray(itemType);
  // LLVM would otherwise take the lanes from the registers after all.
  packet.builder().CreateAlignedStore(wide, array_, array_->getAlign(), /*isVolatile=*/true);
}

Value* LaneArray::at(Value* lane) const {
  if (!array_) return packet_.inLane(wide_, itemType_, lane);
  return loadItem(packet_.builder(), itemType_, array_, lane);
}

}  // namespace weft
