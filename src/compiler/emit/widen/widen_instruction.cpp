#include "compiler/emit/widen/widen_instruction.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IntrinsicInst.h>

#include "compiler/analysis/shape_rules.h"
#include "compiler/emit/widen/guess_tests.h"
#include "compiler/emit/widen/packet_call.h"
#include "compiler/emit/widen/sub_group_operations.h"
#include "compiler/emit/widen/widen_access.h"
#include "compiler/emit/widen/widen_atomic.h"
#include "compiler/emit/widen/widen_division.h"
#include "compiler/ir/primitives.h"
#include "compiler/ir/wide_values.h"
#include "compiler/versions/llvm.h"

namespace weft {

using namespace llvm;

namespace {

// Whether it is a remainder, such as a local id, that starts anew in each row.
bool startsAtZero(const Instruction& instruction, const Packet& packet) {
  using namespace PatternMatch;
  const APInt* constant = nullptr;
  uint64_t period = 0;
  if (match(&instruction, m_URem(m_Value(), m_APInt(constant))))
    period = constant->getLimitedValue();
  if (match(&instruction, m_And(m_Value(), m_APInt(constant))))
    period = constant->getLimitedValue() + 1;
  return std::has_single_bit(period) &&
         packet.shapeOf(instruction.getOperand(0)).rowZeroBits() >= Log2_64(period);
}

// A base is what the row's first lane would compute, and that lane may be inactive: flags that
// hold for the active lanes need not hold for it.
Value* emitBase(Packet& packet, Instruction& instruction, unsigned row) {
  IRBuilder<>& builder = packet.builder();
  if (packet.shapeOf(&instruction).isUniform() && !packet.shapes().isGuess(instruction))
    if (all_of(instruction.operands(), [&](Use& use) { return packet.shapeOf(use).isUniform(); }))
      return packet.copyForRow(instruction, row);

  if (startsAtZero(instruction, packet)) return Constant::getNullValue(instruction.getType());
  if (auto* disjoint = dyn_cast<PossiblyDisjointInst>(&instruction);
      disjoint && disjoint->isDisjoint()) {
    Value* first = packet.base(instruction.getOperand(0), row);
    return builder.CreateAdd(first, packet.base(instruction.getOperand(1), row));
  }
  if (auto* gep = dyn_cast<GEPOperator>(&instruction)) {
    SmallVector<Value*> indices;
    for (Value* index : gep->indices()) {
      Value* narrow = narrowIndex(*gep, index, packet.shapes());
      const Shape shape = packet.shapeOf(index);
      const bool isDirect =
          !narrow || (shape.isRegular() && shape.rowStep == packet.shapeOf(narrow).rowStep);
      indices.push_back(isDirect
                            ? packet.base(index, row)
                            : builder.CreateSExt(packet.base(narrow, row), builder.getInt64Ty()));
    }
    return builder.CreateGEP(gep->getSourceElementType(),
                             packet.base(gep->getPointerOperand(), row), indices,
                             instruction.getName());
  }
  if (auto* load = dyn_cast<LoadInst>(&instruction); load && !packet.isFull()) {
    Value* address = packet.base(load->getPointerOperand(), row);
    Value* isActive = anyLane(builder, packet.rowMask(row));
    address = packet.harmlessUnless(isActive, address);
    return builder.CreateAlignedLoad(load->getType(), address, load->getAlign(),
                                     load->isVolatile());
  }
  Instruction* copy = packet.copyForRow(instruction, row);
  const bool keepsNoSignedWrap =
      packet.isFull() && isa<OverflowingBinaryOperator>(copy) && copy->hasNoSignedWrap();
  if (!isa<FPMathOperator>(copy)) copy->dropPoisonGeneratingAnnotations();
  if (keepsNoSignedWrap) copy->setHasNoSignedWrap();
  return copy;
}

class Widener {
 public:
  Widener(Packet& packet, Instruction& instruction)
      : packet_(packet), builder_(packet.builder()), instruction_(instruction) {}

  Value* widen() {
    if (instruction_.isAtomic()) return widenAtomic(packet_, instruction_);
    if (isa<LoadInst, StoreInst>(instruction_)) return widenAccess(packet_, instruction_);
    if (auto* call = dyn_cast<CallInst>(&instruction_)) return ofCall(*call);
    // Before AVX-512, only signed integers convert in one instruction.
    if (isa<UIToFPInst>(instruction_) && instruction_.hasNonNeg())
      return builder_.CreateSIToFP(wide(0), resultType());
    if (instruction_.isIntDivRem()) return ofDivision();
    if (isa<UnaryOperator, BinaryOperator, CmpInst, CastInst, FreezeInst, ExtractValueInst,
            InsertValueInst>(instruction_))
      return withWideOperands();
    switch (instruction_.getOpcode()) {
      case Instruction::Select: return ofSelect();
      case Instruction::GetElementPtr: return ofAddress();
      case Instruction::ExtractElement: return ofExtraction();
      case Instruction::InsertElement: return ofInsertion();
      case Instruction::ShuffleVector: return ofShuffle();
      default: return laneByLane();
    }
  }

 private:
  Value* operand(unsigned index) const { return instruction_.getOperand(index); }
  Value* wide(unsigned index) const { return packet_.wide(operand(index)); }
  Type* resultType() const { return wideType(instruction_.getType(), packet_.lanes()); }

  // Inactive lanes compute on anything, so no promise about values carries over but the freedom
  // to round differently.
  Value* withMathFlags(Value* result) const {
    auto* made = dyn_cast<Instruction>(result);
    if (!made || !isa<FPMathOperator>(made) || !isa<FPMathOperator>(instruction_)) return result;
    made->copyFastMathFlags(&instruction_);
    return result;
  }

  Value* withWideOperands() {
    Instruction* copy = instruction_.clone();
    for (Use& use : copy->operands()) use.set(packet_.wide(use));
    copy->mutateType(resultType());
    copy->dropPoisonGeneratingAnnotations();
    return withMathFlags(builder_.Insert(copy, instruction_.getName()));
  }

  Value* ofDivision() {
    const bool isLong = instruction_.getType()->getScalarSizeInBits() > 32;
    if (Value* result = divideShortNumbers(packet_, cast<BinaryOperator>(instruction_)))
      return result;
    if (isa<Constant>(operand(1)) && isSafeToSpeculativelyExecute(&instruction_) && !isLong)
      return withWideOperands();
    return widenDivision(packet_, cast<BinaryOperator>(instruction_));
  }

  Value* ofSelect() {
    Value* whereSet = wide(1);
    Value* otherwise = wide(2);
    if (!operand(0)->getType()->isVectorTy() && packet_.shapeOf(operand(0)).isUniform())
      return builder_.CreateSelect(packet_.base(operand(0)), whereSet, otherwise);
    return blend(builder_, wide(0), whereSet, otherwise);
  }

  Value* ofAddress() {
    if (instruction_.getType()->isVectorTy()) return laneByLane();
    SmallVector<Value*> operands;
    for (Value* value : instruction_.operands())
      operands.push_back(packet_.shapeOf(value).isUniform() ? packet_.base(value)
                                                            : packet_.wide(value));
    Value* result = builder_.CreateGEP(cast<GEPOperator>(instruction_).getSourceElementType(),
                                       operands[0], ArrayRef(operands).drop_front());
    return result->getType()->isVectorTy() ? result : splat(builder_, result, packet_.lanes());
  }

  // Where the wide `index` equals `element`.
  Value* picks(Value* index, unsigned element) {
    return builder_.CreateICmpEQ(index, truncatedInteger(index->getType(), element));
  }

  Value* ofExtraction() {
    const unsigned count = elementCount(operand(0)->getType());
    if (const auto* place = dyn_cast<ConstantInt>(operand(1)))
      return packet_.element(operand(0), place->getLimitedValue(count - 1));
    Value* index = wide(1);
    Value* result = packet_.element(operand(0), 0);
    for (unsigned i = 1; i < count; ++i) {
      Value* element = packet_.element(operand(0), i);
      result = builder_.CreateSelect(picks(index, i), element, result);
    }
    return result;
  }

  Value* ofInsertion() {
    // The last of a chain of insertions looks through the others.
    const auto continuesChain = [](const User* user) {
      return isa<InsertElementInst>(user) && isa<ConstantInt>(user->getOperand(2));
    };
    if (continuesChain(&instruction_) && all_of(instruction_.users(), continuesChain))
      return nullptr;
    SmallVector<Value*> elements;
    for (unsigned i = 0; i < elementCount(instruction_.getType()); ++i) {
      if (isa<ConstantInt>(operand(2))) {
        elements.push_back(packet_.element(&instruction_, i));
      } else {
        Value* before = packet_.element(operand(0), i);
        Value* inserted = wide(1);
        elements.push_back(builder_.CreateSelect(picks(wide(2), i), inserted, before));
      }
    }
    return packet_.join(elements);
  }

  Value* ofShuffle() {
    const int count = elementCount(operand(0)->getType());
    const int lanes = packet_.lanes();
    // A splat of a scalar needs no transposition.
    if (Value* scalar = getSplatValue(&instruction_))
      return repeatEach(builder_, packet_.wide(scalar), elementCount(instruction_.getType()));
    SmallVector<int, 64> sources;
    for (int lane = 0; lane < lanes; ++lane)
      for (const int i : cast<ShuffleVectorInst>(instruction_).getShuffleMask())
        sources.push_back(i < 0 ? i : i / count * lanes * count + lane * count + i % count);
    Value* first = wide(0);
    return builder_.CreateShuffleVector(first, wide(1), sources);
  }

  Value* ofCall(CallInst& call) {
    SmallVector<Value*> arguments;
    if (callsPrimitive(call, Primitive::anyElementWise)) {
      for (Value* argument : call.args()) arguments.push_back(packet_.wide(argument));
      Function& callee = elementWiseAt(*call.getCalledFunction(), elementCount(resultType()));
      return withMathFlags(builder_.CreateCall(&callee, arguments));
    }
    if (Value* result = callForPacket(packet_, call)) return result;
    const Intrinsic::ID id = call.getIntrinsicID();
    if (id == Intrinsic::prefetch) return widenPrefetch(packet_, call);
    if (!isTriviallyVectorizable(id)) return laneByLane();
    for (auto [i, argument] : enumerate(call.args())) {
      const bool staysScalar = takesScalarAt(id, i);
      if (staysScalar && !packet_.shapeOf(argument).isUniform()) return laneByLane();
      arguments.push_back(staysScalar ? packet_.base(argument) : packet_.wide(argument));
    }
    return withMathFlags(builder_.CreateIntrinsic(resultType(), id, arguments));
  }

  Value* laneByLane() { return copyForEachLane(packet_, instruction_); }

  Packet& packet_;
  IRBuilder<>& builder_;
  Instruction& instruction_;
};

Value* emitAcrossLanes(Packet& packet, CallInst& call) {
  IRBuilder<>& builder = packet.builder();
  if (callsPrimitive(call, Primitive::allLanes))
    if (Value* holds = emitHoldsInAllLanes(packet, *call.getArgOperand(0))) return holds;
  SmallVector<Value*> operands;
  for (Value* argument : call.args()) operands.push_back(packet.wide(argument));
  if (callsPrimitive(call, Primitive::anySubGroup))
    return emitSubGroupOperation(builder, call, operands, packet.mask(), packet.level());
  Value* isIdle = repeatEach(builder, builder.CreateNot(packet.mask()),
                             elementCount(call.getArgOperand(0)->getType()));
  return allLanes(builder, builder.CreateLogicalOr(isIdle, operands[0]));
}

}  // namespace

Value* copyForEachLane(Packet& packet, const Instruction& instruction) {
  const auto copyFor = [&](Value* lane) -> Value* {
    Instruction* copy = instruction.clone();
    for (Use& use : copy->operands()) use.set(packet.item(use, lane));
    return packet.builder().Insert(copy);
  };
  if (isSafeToSpeculativelyExecute(&instruction)) return packet.forAllLanes(copyFor);
  return packet.forEachLane(
      instruction.use_empty() ? packet.builder().getVoidTy() : instruction.getType(), copyFor);
}

void widenInstruction(Packet& packet, Instruction& instruction) {
  if (const auto* intrinsic = dyn_cast<IntrinsicInst>(&instruction);
      intrinsic && intrinsic->isAssumeLikeIntrinsic() && intrinsic->getType()->isVoidTy())
    return;
  if (callsPrimitive(instruction, Primitive::anySubGroup) ||
      callsPrimitive(instruction, Primitive::allLanes))
    return packet.define(&instruction, {emitAcrossLanes(packet, cast<CallInst>(instruction))});

  if (instruction.getType()->isVoidTy()) {
    if (provenShape(instruction, packet.shapes()).isUniform()) {
      packet.copyForRow(instruction, 0);
    } else {
      Widener(packet, instruction).widen();
    }
    return;
  }
  const Shape shape = packet.shapeOf(&instruction);
  if (!shape.isRegular())
    return packet.define(&instruction, {Widener(packet, instruction).widen()});
  if (auto* load = dyn_cast<LoadInst>(&instruction); load && loadRowsTogether(packet, *load))
    return;
  Packet::Parts bases;
  for (unsigned row = 0; row < shape.baseCount(packet.layout()); ++row)
    bases.push_back(emitBase(packet, instruction, row));
  packet.define(&instruction, bases);
}

}  // namespace weft
