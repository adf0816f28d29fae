#include "compiler/analysis/float_range.h"

#include <llvm/IR/ConstantRange.h>
#include <llvm/Support/KnownBits.h>

#include <cmath>

namespace weft {

using namespace llvm;
using namespace llvm::PatternMatch;

namespace {

constexpr FloatRange emptyRange = {FloatRange().high, FloatRange().low, false};

FloatRange either(FloatRange a, FloatRange b) {
  return {std::min(a.low, b.low), std::max(a.high, b.high), a.mayBeNan || b.mayBeNan};
}

// Far enough from infinity that arithmetic on two such values gives no NaN.
bool isModest(FloatRange range) {
  return !range.mayBeNan && range.low > -1e18 && range.high < 1e18;
}

// Allows for the rounding of a float, which is coarser than that of the bounds.
FloatRange rounded(std::initializer_list<double> exact) {
  const auto [low, high] = std::minmax(exact);
  const double error = std::max(-low, high) * 0x1p-22;
  return {low - error, high + error, false};
}

FloatRange sum(FloatRange a, FloatRange b) {
  return isModest(a) && isModest(b) ? rounded({a.low + b.low, a.high + b.high}) : FloatRange();
}

FloatRange product(FloatRange a, FloatRange b) {
  if (!isModest(a) || !isModest(b)) return {};
  return rounded({a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high});
}

FloatRange negated(FloatRange range) { return {-range.high, -range.low, range.mayBeNan}; }

FloatRange inverted(FloatRange range) {
  if (!isModest(range) || (range.low <= 0 && range.high >= 0)) return {};
  return rounded({1 / range.low, 1 / range.high});
}

// Of fmax, which gives the other operand for a NaN.
FloatRange greater(FloatRange a, FloatRange b) {
  const FloatRange unknown;
  if (a.mayBeNan && b.mayBeNan) return unknown;
  return {std::max(a.mayBeNan ? unknown.low : a.low, b.mayBeNan ? unknown.low : b.low),
          std::max(a.high, b.high), false};
}

FloatRange ofConstant(const Constant& constant) {
  if (isa<PoisonValue>(constant)) return emptyRange;
  if (const APFloat* number = nullptr; match(&constant, m_APFloat(number))) {
    if (number->isNaN()) return {};
    return {number->convertToDouble(), number->convertToDouble(), false};
  }
  const auto* type = dyn_cast<FixedVectorType>(constant.getType());
  if (!type || isa<ConstantExpr>(constant)) return {};
  FloatRange range = emptyRange;
  for (unsigned i = 0; i < type->getNumElements(); ++i)
    range = either(range, ofConstant(*constant.getAggregateElement(i)));
  return range;
}

FloatRange ofInteger(const Instruction& conversion) {
  const bool isSigned = isa<SIToFPInst>(conversion);
  const Value* integer = conversion.getOperand(0);
  const DataLayout& layout = conversion.getDataLayout();
  const KnownBits known = computeKnownBits(integer, layout);
  if (!isSigned || known.isNonNegative()) return rounded({0, known.getMaxValue().roundToDouble()});
  const double limit =
      std::ldexp(1.0, static_cast<int>(known.getBitWidth() - ComputeNumSignBits(integer, layout)));
  return rounded({-limit, limit - 1});
}

class RangeSearch {
 public:
  FloatRange of(const Value& value) {
    // A half overflows too soon for the rules here.
    if (value.getType()->getScalarType()->isHalfTy()) return {};
    if (const auto* constant = dyn_cast<Constant>(&value)) return ofConstant(*constant);
    const auto* instruction = dyn_cast<Instruction>(&value);
    return instruction && --budget_ > 0 ? ofInstruction(*instruction) : FloatRange();
  }

 private:
  FloatRange ofInstruction(const Instruction& instruction) {
    const auto operand = [&](unsigned index) { return of(*instruction.getOperand(index)); };
    switch (instruction.getOpcode()) {
      case Instruction::SIToFP:
      case Instruction::UIToFP: return ofInteger(instruction);
      case Instruction::FPExt:
      case Instruction::ExtractElement: return operand(0);
      case Instruction::InsertElement:
      case Instruction::ShuffleVector: return either(operand(0), operand(1));
      case Instruction::Select: return either(operand(1), operand(2));
      case Instruction::FNeg: return negated(operand(0));
      case Instruction::FAdd: return sum(operand(0), operand(1));
      case Instruction::FSub: return sum(operand(0), negated(operand(1)));
      case Instruction::FMul: return product(operand(0), operand(1));
      case Instruction::FDiv: return product(operand(0), inverted(operand(1)));
      default: break;
    }
    const auto* call = dyn_cast<IntrinsicInst>(&instruction);
    switch (call ? call->getIntrinsicID() : Intrinsic::not_intrinsic) {
      case Intrinsic::fma:
      case Intrinsic::fmuladd: return sum(product(operand(0), operand(1)), operand(2));
      case Intrinsic::maxnum: return greater(operand(0), operand(1));
      case Intrinsic::minnum: return negated(greater(negated(operand(0)), negated(operand(1))));
      case Intrinsic::ceil:
      case Intrinsic::floor:
      case Intrinsic::rint:
      case Intrinsic::round:
      case Intrinsic::roundeven:
      case Intrinsic::trunc: {
        const FloatRange range = operand(0);
        return {std::floor(range.low), std::ceil(range.high), range.mayBeNan};
      }
      default: return {};
    }
  }

  int budget_ = 64;
};

}  // namespace

FloatRange rangeOf(const Value& value) { return RangeSearch().of(value); }

}  // namespace weft
