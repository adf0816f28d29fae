#include "compiler/analysis/shape_rules.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/GetElementPtrTypeIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Support/KnownBits.h>

#include "compiler/analysis/linear_address.h"
#include "compiler/analysis/steady_loads.h"
#include "compiler/ir/primitives.h"
#include "compiler/versions/llvm.h"

namespace weft {

using namespace llvm;

namespace {

constexpr StringLiteral shapeMark = "weft.shape";

// The mark was made for a packet of which this one is a part.
Shape markedShape(const MDNode& mark, Layout layout) {
  const auto number = [&](unsigned i) {
    return mdconst::extract<ConstantInt>(mark.getOperand(i))->getSExtValue();
  };
  if (!number(0)) return Shape::likely(number(1));
  if (layout.rows == 1) return {Shape::Kind::regular, number(1)};
  return {Shape::Kind::regular, number(1),
          mark.getNumOperands() > 2 ? std::optional(number(2)) : std::nullopt};
}

class Rules {
 public:
  Rules(const Instruction& instruction, const ShapeAnalysis& shapes)
      : instruction_(instruction), shapes_(shapes), layout_(shapes.layout()) {}

  // The shape of an integer or pointer that is linear in its operands, or else varying.
  Shape linear() const {
    const Type* type = instruction_.getType();
    if (type->isFloatTy() || (isa<FPToSIInst, FPToUIInst>(instruction_) && type->isIntegerTy(32)))
      return throughFloats();
    if (!type->isPointerTy() && (!type->isIntegerTy() || bits() < 8 || bits() > 64))
      return Shape::varying();
    const ConstantInt* constant = instruction_.getNumOperands() == 2
                                      ? dyn_cast<ConstantInt>(instruction_.getOperand(1))
                                      : nullptr;
    switch (instruction_.getOpcode()) {
      case Instruction::Add: return sum(operand(0), operand(1), bits());
      case Instruction::Sub: return sum(operand(0), product(operand(1), -1, bits()), bits());
      case Instruction::Or:
        if (!cast<PossiblyDisjointInst>(instruction_).isDisjoint()) break;
        return sum(operand(0), operand(1), bits());
      case Instruction::GetElementPtr: return ofAddress(cast<GEPOperator>(instruction_));
      case Instruction::Select:
        // The last step of a conversion that saturates.
        if (!operand(0).isUniform() && isa<FPToSIInst, FPToUIInst>(instruction_.getOperand(1)))
          return throughFloats();
        if (!operand(0).isUniform()) break;
        return meet(operand(1), operand(2));
      case Instruction::SExt:
      case Instruction::ZExt:
        if (operand(0).kind == Shape::Kind::likely) return Shape::likely(operand(0).stride);
        if (staysInRange() || carriesNothingOut()) return operand(0);
        return seldomWraps() ? Shape::likely(operand(0).stride) : Shape::varying();
      case Instruction::IntToPtr:
        return instruction_.getOperand(0)->getType()->isIntegerTy(64) ? operand(0)
                                                                      : Shape::varying();
      case Instruction::Trunc:
      case Instruction::PtrToInt:
      case Instruction::AddrSpaceCast:
      case Instruction::Freeze: return product(operand(0), 1, bits());
      default: break;
    }
    return constant && isa<BinaryOperator>(instruction_) ? withConstant(constant->getValue())
                                                         : Shape::varying();
  }

 private:
  unsigned bits() const {
    return instruction_.getType()->isPointerTy() ? 64
                                                 : instruction_.getType()->getIntegerBitWidth();
  }

  // Flags such as nuw say nothing of a lane whose result goes unused, so they are left out.
  KnownBits knownBits(const Value* value) const {
    return knownBitsIgnoringFlags(value, instruction_.getDataLayout());
  }

  Shape shapeOf(const Value* value) const {
    Shape shape = shapes_.of(value);
    if (shape.isUniform() && value->getType()->isIntegerTy())
      shape.zeroBits = knownBits(value).countMinTrailingZeros();
    return shape;
  }

  Shape operand(unsigned index) const { return shapeOf(instruction_.getOperand(index)); }

  // An index that is offset, bounded and rounded as a float, as an image's coordinates are, most
  // often comes back with its stride.
  Shape throughFloats() const {
    unsigned first = 0;
    unsigned count = 1;
    switch (instruction_.getOpcode()) {
      case Instruction::SIToFP:
      case Instruction::UIToFP:
      case Instruction::FPToSI:
      case Instruction::FPToUI: break;
      case Instruction::Select: first = 1; [[fallthrough]];
      case Instruction::FAdd: count = 2; break;
      default:
        const auto* call = dyn_cast<IntrinsicInst>(&instruction_);
        if (!call || !is_contained({Intrinsic::floor, Intrinsic::minnum, Intrinsic::maxnum},
                                   call->getIntrinsicID()))
          return Shape::varying();
        count = call->arg_size();
    }
    Shape index = operand(first);
    Shape other = count == 2 ? operand(first + 1) : Shape::uniform();
    if (index.isUniformInRows()) std::swap(index, other);
    return index.hasStride() && index.stride != 0 && other.isUniformInRows()
               ? Shape::likely(index.stride)
               : Shape::varying();
  }

  // Whether the first operand wraps between no two lanes, read as signed or as unsigned.
  bool staysInRange() const {
    const Value* value = instruction_.getOperand(0);
    return operand(0).isRegular() && value->getType()->getIntegerBitWidth() >= 32 &&
           operand(0).hasSmallSteps() && knownBits(value).isNonNegative() &&
           !followsDivergentTest(value);
  }

  // Whether the lanes of the first operand differ only in low bits, short of its sign.
  bool carriesNothingOut() const {
    const std::optional<unsigned> lowBits = packetBits(operand(0));
    return lowBits && *lowBits < instruction_.getOperand(0)->getType()->getScalarSizeInBits();
  }

  // Of a first operand too short for a guess: whether most rows lie within its type's range.
  bool seldomWraps() const {
    const unsigned width = instruction_.getOperand(0)->getType()->getScalarSizeInBits();
    const Shape value = operand(0);
    return width < 32 && value.isRegular() && value.stride != 0 &&
           4 * std::abs(value.stride) * layout_.columns <= int64_t{1} << width;
  }

  // LLVM learns about a phi from the branch that leads to it. A base gets there without passing
  // that test, once its own lane has left the loop.
  bool followsDivergentTest(const Value* value, unsigned depth = 0) const {
    const auto* source = dyn_cast<Instruction>(value);
    if (!source || depth > MaxAnalysisRecursionDepth || shapes_.of(source).isUniform())
      return false;
    const auto isDivergent = [&](const BasicBlock* from) {
      return shapes_.schedule().isDivergent(*from);
    };
    if (const auto* phi = dyn_cast<PHINode>(source); phi && any_of(phi->blocks(), isDivergent))
      return true;
    return any_of(source->operands(),
                  [&](const Use& use) { return followsDivergentTest(use, depth + 1); });
  }

  Shape withConstant(const APInt& constant) const {
    const Shape value = operand(0);
    switch (instruction_.getOpcode()) {
      case Instruction::Mul: return product(value, constant.getSExtValue(), bits());
      case Instruction::Shl:
        if (constant.uge(bits())) break;
        return product(value, uint64_t{1} << constant.getZExtValue(), bits());
      case Instruction::Xor:
        if (!constant.isAllOnes()) break;
        return sum(product(value, -1, bits()), Shape::uniform(), bits());
      case Instruction::And: return masked(value, constant.getZExtValue());
      case Instruction::LShr:
      case Instruction::AShr:
        if (constant.uge(bits() - 1)) break;
        return divided(value, uint64_t{1} << constant.getZExtValue());
      case Instruction::UDiv: return divided(value, constant.getZExtValue());
      case Instruction::SDiv: return withDividedStride(value, constant.getSExtValue());
      case Instruction::URem: return remainder(value, constant.getZExtValue());
      default: break;
    }
    return Shape::varying();
  }

  // How many low bits differ between the lanes of the packet, where no carry leaves those bits.
  std::optional<unsigned> packetBits(const Shape& value) const {
    if (!value.rowStep || *value.rowStep < 0 || !rowBits(value)) return std::nullopt;
    const uint64_t span =
        value.stride * (layout_.columns - 1) + *value.rowStep * (layout_.rows - 1);
    const unsigned count = std::bit_width(span);
    return count <= value.zeroBits ? std::optional(count) : std::nullopt;
  }

  // The same for the lanes of each row.
  std::optional<unsigned> rowBits(const Shape& value) const {
    if (!value.isRegular() || value.stride < 0 || !value.hasSmallSteps()) return std::nullopt;
    const unsigned count = std::bit_width<uint64_t>(value.stride * (layout_.columns - 1));
    return count <= value.rowZeroBits() ? std::optional(count) : std::nullopt;
  }

  static bool isMultiple(uint64_t divisor, std::optional<unsigned> lowBits) {
    return lowBits && divisor != 0 && std::cmp_greater_equal(std::countr_zero(divisor), *lowBits);
  }

  bool rowStepDivides(const Shape& value, uint64_t divisor) const {
    return value.rowStep >= 0 && *value.rowStep % divisor == 0 && staysInRange();
  }

  // It holds unless the dividend wraps, or changes its sign.
  static Shape withDividedStride(const Shape& value, int64_t divisor) {
    const bool divides =
        value.hasStride() && value.stride != 0 && divisor > 0 && value.stride % divisor == 0;
    return divides ? Shape::likely(value.stride / divisor) : Shape::varying();
  }

  Shape divided(const Shape& value, uint64_t divisor) const {
    if (isMultiple(divisor, packetBits(value))) return Shape::uniform();
    if (!isMultiple(divisor, rowBits(value))) return withDividedStride(value, divisor);
    if (!rowStepDivides(value, divisor)) return Shape::uniformInRows();
    const unsigned shift = std::countr_zero(divisor);
    const bool keepsZeros = std::has_single_bit(divisor) && value.zeroBits > shift;
    return {Shape::Kind::regular, 0, *value.rowStep / divisor,
            keepsZeros ? value.zeroBits - shift : 0};
  }

  Shape remainder(Shape value, uint64_t divisor) const {
    if (!isMultiple(divisor, rowBits(value))) return Shape::varying();
    if (!isMultiple(divisor, packetBits(value))) {
      value.zeroBits = value.rowZeroBits();
      value.rowStep = rowStepDivides(value, divisor) ? std::optional<int64_t>(0) : std::nullopt;
    }
    value.zeroBits = std::min<unsigned>(value.zeroBits, std::countr_zero(divisor));
    return value;
  }

  Shape masked(Shape value, uint64_t mask) const {
    // The lanes agree in the bits below their steps.
    if (value.isRegular()) {
      const uint64_t steps = value.stride | value.rowStep.value_or(0);
      const uint64_t agreed = (steps & -steps) - 1;
      if (SignExtend64(mask | agreed, bits()) == -1) return value;
      if ((mask & ~agreed) == 0) return value.rowStep ? Shape::uniform() : Shape::uniformInRows();
    }
    if (isMultiple(mask, packetBits(value))) return Shape::uniform();
    if (isMultiple(mask + 1, packetBits(value))) return value;
    if (isMultiple(mask, rowBits(value))) return Shape::uniformInRows();
    if (!isMultiple(mask + 1, rowBits(value))) return Shape::varying();
    if (std::has_single_bit(mask + 1)) return remainder(value, mask + 1);
    return {Shape::Kind::regular, value.stride, std::nullopt, value.rowZeroBits()};
  }

  Shape ofAddress(const GEPOperator& gep) const {
    Shape result = shapes_.of(gep.getPointerOperand());
    for (auto step = gep_type_begin(gep); step != gep_type_end(gep); ++step) {
      if (step.isStruct()) continue;
      const Value* narrow = narrowIndex(gep, step.getOperand(), shapes_);
      const Value* index = narrow ? narrow : step.getOperand();
      // The address extends any other index that is not 64 bits wide, which might wrap.
      if (!narrow && !index->getType()->isIntegerTy(64) && !shapes_.of(index).isUniform())
        return Shape::varying();
      const int64_t scale = step.getSequentialElementStride(instruction_.getDataLayout());
      result = sum(result, product(shapes_.of(index), scale, 64), 64);
    }
    result.zeroBits = 0;
    return result;
  }

  const Instruction& instruction_;
  const ShapeAnalysis& shapes_;
  Layout layout_;
};

}  // namespace

bool runsInEachLane(const Instruction& instruction) {
  if (instruction.isAtomic()) return !isa<FenceInst>(instruction);
  const auto* call = dyn_cast<CallInst>(&instruction);
  return call && !isa<IntrinsicInst>(call) && !callsPrimitive(*call, Primitive::anyElementWise);
}

void markShape(LoadInst& load, const Shape& shape) {
  if (!shape.hasStride()) return;
  const auto number = [&](int64_t value) {
    return ConstantAsMetadata::get(
        ConstantInt::getSigned(Type::getInt64Ty(load.getContext()), value));
  };
  SmallVector<Metadata*> fields = {number(shape.isRegular()), number(shape.stride)};
  if (shape.rowStep) fields.push_back(number(*shape.rowStep));
  load.setMetadata(shapeMark, MDNode::get(load.getContext(), fields));
}

Value* narrowIndex(const GEPOperator& gep, const Value* index, const ShapeAnalysis& shapes) {
  if (!isInSmallObject(gep, shapes.options().hasSmallBuffers)) return nullptr;
  if (!isa<ZExtInst, SExtInst>(index)) return nullptr;
  Value* narrow = cast<CastInst>(index)->getOperand(0);
  const Shape shape = shapes.of(narrow);
  const bool differs = !shape.isUniform() && shape.hasSmallSteps();
  return narrow->getType()->isIntegerTy(32) && differs ? narrow : nullptr;
}

Shape provenShape(const Instruction& instruction, const ShapeAnalysis& shapes) {
  if (callsPrimitive(instruction, Primitive::allLanes)) return Shape::uniform();
  if (callsPrimitive(instruction, Primitive::checkLookUp) &&
      shapes.of(instruction.getOperand(1)).isUniform())
    return Shape::uniform();
  // Only the cost model meets variables, before they have their places.
  if (const auto* variable = dyn_cast<AllocaInst>(&instruction))
    return product(Shape::laneIndex(shapes.layout()),
                   *variable->getAllocationSize(variable->getDataLayout()), 64);
  if (callsPrimitive(instruction, Primitive::anySubGroup))
    return hasUniformResult(cast<CallInst>(instruction)) && !shapes.options().spansGroup
               ? Shape::uniform()
               : Shape::varying();
  if (runsInEachLane(instruction)) return Shape::varying();
  const auto* load = dyn_cast<LoadInst>(&instruction);
  if (load ? shapes.options().runsInParts && !isSteady(*load)
           : shapes.options().spansGroup && instruction.mayHaveSideEffects())
    return Shape::varying();

  if (const MDNode* mark = load ? load->getMetadata(shapeMark) : nullptr)
    return markedShape(*mark, shapes.layout());

  const auto allOperands = [&](bool (Shape::*test)() const) {
    return all_of(instruction.operands(), [&](const Use& use) { return (shapes.of(use).*test)(); });
  };
  if (allOperands(&Shape::isUniform)) return Shape::uniform();
  Shape linear = Rules(instruction, shapes).linear();
  // A row with no active lane computes its base too, so that must not trap. Loads get a safe place.
  const bool isSafe = load || isSafeToSpeculativelyExecute(&instruction);
  if (!linear.isRegular() && isSafe && allOperands(&Shape::isUniformInRows))
    return Shape::uniformInRows();
  if (!linear.isRegular() && allOperands(&Shape::repeatsInRows)) linear.rowStep = 0;
  return linear;
}

}  // namespace weft
