#include "compiler/analysis/lane_distance.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/GetElementPtrTypeIterator.h>
#include <llvm/IR/IntrinsicInst.h>

#include <cmath>

namespace weft {

using namespace llvm;

namespace {

// A factor that is known only at run time is taken for a row's pitch. What it multiplies must
// change at most once in a register of lanes.
constexpr float rareChange = 1.0F / 15;
constexpr size_t mostValues = 100;

std::optional<float> magnitudeOf(const Value* value) {
  if (const auto* integer = dyn_cast<ConstantInt>(value))
    return integer->getValue().abs().roundToDouble();
  if (const auto* real = dyn_cast<ConstantFP>(value))
    return std::abs(real->getValueAPF().convertToDouble());
  return std::nullopt;
}

class Distances {
 public:
  explicit Distances(const ShapeAnalysis& shapes) : shapes_(shapes) {}

  float of(const Value* value) {
    if (const Shape shape = shapes_.of(value); shape.hasStride())
      return std::abs(static_cast<float>(shape.stride));
    const auto* instruction = dyn_cast<Instruction>(value);
    if (!instruction || known_.size() > mostValues) return INFINITY;
    if (const auto [entry, isNew] = known_.try_emplace(value, INFINITY); !isNew)
      return entry->second;
    const float distance = ofInstruction(*instruction);
    return known_[value] = std::isnan(distance) ? INFINITY : distance;
  }

 private:
  template <class Values>
  float greatestOf(Values&& values) {
    float greatest = 0;
    for (const Value* value : values) greatest = std::max(greatest, of(value));
    return greatest;
  }

  float ofProduct(const Value* varying, const Value* factor) {
    if (shapes_.of(varying).isUniformInRows()) std::swap(varying, factor);
    if (!shapes_.of(factor).isUniformInRows()) return INFINITY;
    if (const std::optional<float> magnitude = magnitudeOf(factor)) return of(varying) * *magnitude;
    // A scale that is a real number is mostly near one.
    if (factor->getType()->isFloatingPointTy()) return of(varying);
    return of(varying) <= rareChange ? 0 : INFINITY;
  }

  float ofAddress(const GetElementPtrInst& address) {
    float distance = of(address.getPointerOperand());
    for (auto step = gep_type_begin(address); step != gep_type_end(address); ++step)
      if (!step.isStruct())
        distance += of(step.getOperand()) *
                    step.getSequentialElementStride(address.getDataLayout()).getFixedValue();
    return distance;
  }

  float ofCall(const IntrinsicInst& call) {
    switch (call.getIntrinsicID()) {
      case Intrinsic::fma:
      case Intrinsic::fmuladd:
        return ofProduct(call.getOperand(0), call.getOperand(1)) + of(call.getOperand(2));
      case Intrinsic::abs:
      case Intrinsic::fabs:
      case Intrinsic::ceil:
      case Intrinsic::floor:
      case Intrinsic::rint:
      case Intrinsic::roundeven:
      case Intrinsic::trunc:
      case Intrinsic::minnum:
      case Intrinsic::maxnum: return greatestOf(call.args());
      default: return isa<MinMaxIntrinsic>(call) ? greatestOf(call.args()) : INFINITY;
    }
  }

  // Of an operation whose right side is the same along a row.
  float withSharedOperand(unsigned opcode, const Value* left, const Value* right) {
    const std::optional<float> constant = magnitudeOf(right);
    switch (opcode) {
      case Instruction::Shl: return of(left) * std::exp2(constant.value_or(0));
      case Instruction::LShr:
      case Instruction::AShr: return of(left) / std::exp2(constant.value_or(0));
      case Instruction::UDiv:
      case Instruction::SDiv:
      case Instruction::FDiv: return of(left) / constant.value_or(1);
      case Instruction::And:
      case Instruction::URem:
      case Instruction::SRem: return of(left);
      default: return INFINITY;
    }
  }

  float ofInstruction(const Instruction& instruction) {
    if (instruction.getType()->isVectorTy()) return INFINITY;
    if (const auto* address = dyn_cast<GetElementPtrInst>(&instruction)) return ofAddress(*address);
    if (const auto* call = dyn_cast<IntrinsicInst>(&instruction)) return ofCall(*call);
    // A choice that depends on data, as in a search, may lead anywhere.
    if (instruction.getType()->isIntegerTy(1))
      return std::isinf(greatestOf(instruction.operands())) ? INFINITY : 0;
    if (isa<SelectInst>(instruction)) return greatestOf(instruction.operands());
    if (isa<PHINode>(instruction) &&
        all_of(instruction.operands(), [&](const Use& use) { return shapes_.of(use).isUniform(); }))
      return INFINITY;
    BinaryOperator* next = nullptr;
    Value* start = nullptr;
    Value* step = nullptr;
    // Any other value that a loop carries meets itself, as infinite.
    if (const auto* phi = dyn_cast<PHINode>(&instruction);
        phi && matchSimpleRecurrence(phi, next, start, step) &&
        next->getOpcode() == Instruction::Add && shapes_.of(step).isUniformInRows())
      return of(start);
    if (isa<PHINode, FreezeInst, UnaryOperator, CastInst>(instruction) &&
        !isa<BitCastInst>(instruction))
      return greatestOf(instruction.operands());
    if (!isa<BinaryOperator>(instruction)) return INFINITY;
    const Value* left = instruction.getOperand(0);
    const Value* right = instruction.getOperand(1);
    switch (instruction.getOpcode()) {
      case Instruction::Or:
      case Instruction::Add:
      case Instruction::Sub:
      case Instruction::FAdd:
      case Instruction::FSub: return of(left) + of(right);
      case Instruction::Mul:
      case Instruction::FMul: return ofProduct(left, right);
      default: break;
    }
    if (!shapes_.of(right).isUniformInRows()) return INFINITY;
    return withSharedOperand(instruction.getOpcode(), left, right);
  }

  const ShapeAnalysis& shapes_;
  SmallDenseMap<const Value*, float, 16> known_;
};

}  // namespace

float usualLaneDistance(const Value& pointer, const ShapeAnalysis& shapes) {
  return Distances(shapes).of(&pointer);
}

}  // namespace weft
