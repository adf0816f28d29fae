#include "compiler/emit/widen/fold.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IntrinsicInst.h>

#include "compiler/ir/wide_values.h"
#include "support/error.h"

namespace weft {

using namespace llvm;

bool Fold::isMin() const {
  return operator_ == FoldOperator::min || operator_ == FoldOperator::unsignedMin;
}

bool Fold::chooses() const {
  return isMin() || operator_ == FoldOperator::max || operator_ == FoldOperator::unsignedMax;
}

Intrinsic::ID Fold::integerChoice() const {
  if (operator_ == FoldOperator::unsignedMin) return Intrinsic::umin;
  if (operator_ == FoldOperator::unsignedMax) return Intrinsic::umax;
  return isMin() ? Intrinsic::smin : Intrinsic::smax;
}

Instruction::BinaryOps Fold::opcode(const Type* type) const {
  const bool isFloat = type->isFPOrFPVectorTy();
  switch (operator_) {
    case FoldOperator::add: return isFloat ? Instruction::FAdd : Instruction::Add;
    case FoldOperator::multiply: return isFloat ? Instruction::FMul : Instruction::Mul;
    case FoldOperator::bitAnd: return Instruction::And;
    case FoldOperator::bitOr: return Instruction::Or;
    case FoldOperator::bitXor: return Instruction::Xor;
    default: fail(CL_OUT_OF_RESOURCES, "a minimum or maximum is no binary operator");
  }
}

Constant* Fold::identity(Type* type) const {
  if (!chooses()) return ConstantExpr::getBinOpIdentity(opcode(type), type, false, /*NSZ=*/true);
  if (type->isFPOrFPVectorTy()) return ConstantFP::getInfinity(type, /*Negative=*/!isMin());
  return MinMaxIntrinsic::getSaturationPoint(getInverseMinMaxIntrinsic(integerChoice()), type);
}

Constant* Fold::neutral(Type* type) const {
  if (!type->isFPOrFPVectorTy() || ignoresNans_) return identity(type);
  return chooses() ? ConstantFP::getQNaN(type) : ConstantExpr::getBinOpIdentity(opcode(type), type);
}

Value* Fold::apply(Value* total, Value* next) const {
  const Type* type = total->getType();
  if (!chooses()) return builder_.CreateBinOp(opcode(type), total, next);
  if (type->isIntOrIntVectorTy())
    return builder_.CreateBinaryIntrinsic(integerChoice(), total, next);
  // llvm.minnum would do, but for being free to return either of two zeros.
  const auto firstIfBetter = [&](Value* first, Value* second) {
    const CmpInst::Predicate better = isMin() ? CmpInst::FCMP_OLT : CmpInst::FCMP_OGT;
    return builder_.CreateSelect(builder_.CreateFCmp(better, first, second), first, second);
  };
  if (ignoresNans_) return firstIfBetter(next, total);
  Value* chosen = firstIfBetter(total, next);
  return builder_.CreateSelect(builder_.CreateFCmpUNO(next, next), total, chosen);
}

std::optional<Fold> Fold::ignoringNans(const Type* type) const {
  if (!chooses() || !type->isFPOrFPVectorTy()) return std::nullopt;
  Fold quick = *this;
  quick.ignoresNans_ = true;
  return quick;
}

Value* Fold::reduce(Value* values) const {
  for (unsigned half = elementCount(values->getType()) / 2; half > 0; half /= 2) {
    Value* low = slice(builder_, values, 0, half);
    values = apply(low, slice(builder_, values, half, half));
  }
  return builder_.CreateExtractElement(values, uint64_t{0});
}

// Each step doubles the run of elements that an element covers.
Value* Fold::scan(Value* values) const {
  for (unsigned distance = 1; distance < elementCount(values->getType()); distance *= 2)
    values = apply(shiftUp(values, distance), values);
  return values;
}

Value* Fold::shiftUp(Value* values, unsigned distance) const {
  const unsigned count = elementCount(values->getType());
  return builder_.CreateShuffleVector(neutral(values->getType()), values,
                                      createSequentialMask(count - distance, count, 0));
}

}  // namespace weft
