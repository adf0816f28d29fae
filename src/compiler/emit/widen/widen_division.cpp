// With twice the bits, a rounded quotient is too close to the true one to cross an integer.
#include "compiler/emit/widen/widen_division.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Support/KnownBits.h>

#include "compiler/emit/widen/widen_instruction.h"
#include "compiler/ir/wide_values.h"

namespace weft {

using namespace llvm;

namespace {

bool isSigned(unsigned opcode) {
  return opcode == Instruction::SDiv || opcode == Instruction::SRem;
}
bool isRemainder(unsigned opcode) {
  return opcode == Instruction::SRem || opcode == Instruction::URem;
}

// Divides in a floating-point type that holds the integers exactly.
class RealDivision {
 public:
  RealDivision(IRBuilder<>& builder, Type* integers, bool isSigned)
      : builder_(builder), isSigned_(isSigned), isSingle_(integers->getScalarSizeInBits() <= 16) {}

  Value* toReal(Value* value) const {
    Type* real = isSingle_ ? builder_.getFloatTy() : builder_.getDoubleTy();
    return builder_.CreateCast(isSigned_ ? Instruction::SIToFP : Instruction::UIToFP, value,
                               value->getType()->getWithNewType(real));
  }

  // A little too large, so that two roundings cannot take an exact quotient below its integer.
  Value* reciprocal(Value* divisor) const {
    Value* real = toReal(divisor);
    return builder_.CreateFDiv(
        ConstantFP::get(real->getType(), 1 + (isSingle_ ? 0x1p-21 : 0x1p-49)), real);
  }

  Value* finish(Value* ratio, Value* dividend, Value* divisor, bool wantsRemainder) const {
    Value* quotient = builder_.CreateCast(isSigned_ ? Instruction::FPToSI : Instruction::FPToUI,
                                          ratio, dividend->getType());
    return wantsRemainder ? builder_.CreateSub(dividend, builder_.CreateMul(quotient, divisor))
                          : quotient;
  }

 private:
  IRBuilder<>& builder_;
  bool isSigned_;
  bool isSingle_;
};

// Divides the operands' low `bits` bits.
Value* inReals(Packet& packet, BinaryOperator& division, unsigned bits, bool asSigned) {
  IRBuilder<>& builder = packet.builder();
  const auto narrow = [&](Value* value) {
    return builder.CreateTrunc(value, value->getType()->getWithNewBitWidth(bits));
  };
  Value* dividend = narrow(packet.wide(division.getOperand(0)));
  Value* divisor = narrow(packet.wide(division.getOperand(1)));
  const RealDivision reals(builder, dividend->getType(), asSigned);
  Value* ratio = reals.toReal(dividend);
  if (packet.shapeOf(division.getOperand(1)).isUniform()) {
    Value* reciprocal = reals.reciprocal(narrow(packet.base(division.getOperand(1))));
    ratio = builder.CreateFMul(ratio, splat(builder, reciprocal, packet.lanes()));
  } else {
    ratio = builder.CreateFDiv(ratio, reals.toReal(divisor));
  }
  return reals.finish(ratio, dividend, divisor, isRemainder(division.getOpcode()));
}

// Most long operands are ids and sizes, which are small.
Value* ofLongs(Packet& packet, BinaryOperator& division) {
  IRBuilder<>& builder = packet.builder();
  Value* dividend = packet.wide(division.getOperand(0));
  Type* type = dividend->getType();
  Value* both = builder.CreateOr(dividend, packet.wide(division.getOperand(1)));
  both = blend(builder, packet.mask(), builder.CreateFreeze(both), Constant::getNullValue(type));
  Value* highBits = builder.CreateLShr(builder.CreateOrReduce(both), 31);
  return packet.either(
      builder.CreateIsNull(highBits),
      [&] { return builder.CreateZExt(inReals(packet, division, 32, true), type); },
      [&] { return copyForEachLane(packet, division); });
}

void divideByReciprocal(BinaryOperator& division, BasicBlock& preheader) {
  IRBuilder<> builder(preheader.getTerminator());
  const RealDivision reals(builder, division.getType(), isSigned(division.getOpcode()));
  Value* reciprocal = reals.reciprocal(division.getOperand(1));
  builder.SetInsertPoint(&division);
  Value* ratio = builder.CreateFMul(reals.toReal(division.getOperand(0)), reciprocal);
  division.replaceAllUsesWith(reals.finish(ratio, division.getOperand(0), division.getOperand(1),
                                           isRemainder(division.getOpcode())));
  division.eraseFromParent();
}

}  // namespace

Value* divideShortNumbers(Packet& packet, BinaryOperator& division) {
  constexpr unsigned bits = 15;
  const auto* constant = dyn_cast<ConstantInt>(division.getOperand(1));
  if (!constant || !division.getType()->isIntegerTy(32) || constant->isZero() ||
      !constant->getValue().isIntN(bits) || constant->getValue().isPowerOf2() ||
      computeKnownBits(division.getOperand(0), packet.dataLayout()).countMaxActiveBits() > bits)
    return nullptr;
  // The factor is too large by less than 2^-shift, so the product is by less than 1 / divisor.
  const uint64_t divisor = constant->getZExtValue();
  const unsigned shift = bits + Log2_64_Ceil(divisor);
  IRBuilder<>& builder = packet.builder();
  Value* dividend = packet.wide(division.getOperand(0));
  const auto times = [&](Value* value, uint64_t factor) {
    return builder.CreateMul(value, ConstantInt::get(value->getType(), factor));
  };
  Value* quotient =
      builder.CreateLShr(times(dividend, divideCeil(uint64_t{1} << shift, divisor)), shift);
  return isRemainder(division.getOpcode()) ? builder.CreateSub(dividend, times(quotient, divisor))
                                           : quotient;
}

Value* widenDivision(Packet& packet, BinaryOperator& division) {
  const unsigned bits = division.getType()->getScalarSizeInBits();
  if (bits > 32) return ofLongs(packet, division);
  return inReals(packet, division, bits, isSigned(division.getOpcode()));
}

void divideByReciprocals(Module& module) {
  for (Function& function : module) {
    SmallVector<BinaryOperator*> divisions;
    for (Instruction& instruction : instructions(function))
      if (instruction.isIntDivRem() && instruction.getType()->isIntegerTy(32) &&
          !isa<Constant>(instruction.getOperand(1)))
        divisions.push_back(cast<BinaryOperator>(&instruction));
    if (divisions.empty()) continue;
    const LoopInfo loops{DominatorTree(function)};
    for (BinaryOperator* division : divisions) {
      BasicBlock* before = nullptr;
      for (const Loop* loop = loops.getLoopFor(division->getParent());
           loop && loop->isLoopInvariant(division->getOperand(1)); loop = loop->getParentLoop())
        if (loop->getLoopPredecessor()) before = loop->getLoopPredecessor();
      if (before) divideByReciprocal(*division, *before);
    }
  }
}

}  // namespace weft
