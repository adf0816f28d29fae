#include "compiler/analysis/lane_pattern.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Support/KnownBits.h>

#include "compiler/analysis/linear_address.h"
#include "compiler/versions/llvm.h"

namespace weft {

using namespace llvm;

namespace {

// A lane holds a uniform base plus its offset, in wrapping arithmetic.
struct Pattern {
  SmallVector<APInt, 16> offsets;
  unsigned zeroBits;  // Low bits that are zero in the base. With all of them, there is no base.

  unsigned width() const { return offsets[0].getBitWidth(); }
  bool isConstant() const { return zeroBits >= width(); }

  // Moves to the base what it can take. Then says whether base and offsets share no bit.
  bool separate() {
    if (isConstant()) return true;
    const APInt high = offsets[0] & APInt::getBitsSetFrom(width(), zeroBits);
    for (APInt& offset : offsets) offset -= high;
    return all_of(offsets, [&](const APInt& offset) { return offset.isIntN(zeroBits); });
  }

  Pattern mapped(unsigned newZeroBits, function_ref<APInt(const APInt&)> function) const {
    Pattern result{{}, newZeroBits};
    for (const APInt& offset : offsets) result.offsets.push_back(function(offset));
    return result;
  }
};

constexpr unsigned allBits = 64;

std::optional<Pattern> resized(Pattern value, const CastInst& cast) {
  const unsigned width = cast.getType()->getIntegerBitWidth();
  if (!isa<TruncInst>(cast) && !value.separate()) return std::nullopt;
  return value.mapped(value.isConstant() ? allBits : value.zeroBits, [&](const APInt& offset) {
    return isa<SExtInst>(cast) ? offset.sext(width) : offset.zextOrTrunc(width);
  });
}

std::optional<Pattern> withConstant(unsigned opcode, Pattern value, const APInt& constant) {
  const bool isShift = Instruction::isShift(opcode);
  if (isShift && constant.uge(value.width())) return std::nullopt;
  if (opcode == Instruction::Mul || opcode == Instruction::Shl) {
    const APInt factor = isShift ? APInt(value.width(), 1).shl(constant) : constant;
    return value.mapped(value.zeroBits + factor.countr_zero(),
                        [&](const APInt& offset) { return offset * factor; });
  }
  if (!value.separate()) return std::nullopt;
  const unsigned zeroBits = std::min(value.zeroBits, value.width());
  const APInt low = constant & APInt::getLowBitsSet(value.width(), zeroBits);
  switch (opcode) {
    case Instruction::And:
      return value.mapped((constant ^ low).countr_zero(),
                          [&](const APInt& offset) { return offset & low; });
    case Instruction::Xor:
      return value.mapped(zeroBits, [&](const APInt& offset) { return offset ^ low; });
    case Instruction::LShr:
    case Instruction::AShr: {
      const unsigned shift = constant.getZExtValue();
      return value.mapped(value.isConstant() ? allBits : zeroBits - std::min(shift, zeroBits),
                          [&](const APInt& offset) {
                            return opcode == Instruction::AShr ? offset.ashr(shift)
                                                               : offset.lshr(shift);
                          });
    }
    default: return std::nullopt;
  }
}

class PatternFinder {
 public:
  PatternFinder(const ShapeAnalysis& shapes, const DataLayout& layout)
      : shapes_(shapes), layout_(layout) {}

  std::optional<Pattern> of(const Value* value) {
    if (!value->getType()->isIntegerTy() || value->getType()->getIntegerBitWidth() > allBits ||
        --stepsLeft_ < 0)
      return std::nullopt;
    const auto* instruction = dyn_cast<Instruction>(value);
    const Shape shape = shapes_.of(value);
    if (!shape.isRegular()) return instruction ? ofInstruction(*instruction) : std::nullopt;
    // A shape does not keep a constant apart from the base.
    if (instruction && !shape.isUniform())
      if (std::optional<Pattern> exact = ofInstruction(*instruction)) return exact;
    return shape.rowStep ? std::optional(ofRegular(*value, shape)) : std::nullopt;
  }

 private:
  Pattern ofRegular(const Value& value, const Shape& shape) const {
    const unsigned width = value.getType()->getIntegerBitWidth();
    const unsigned columns = shapes_.layout().columns;
    if (const auto* constant = dyn_cast<ConstantInt>(&value))
      return {SmallVector<APInt, 16>(shapes_.layout().lanes(), constant->getValue()), allBits};
    Pattern result{{}, shape.zeroBits};
    if (shape.isUniform())
      result.zeroBits = knownBitsIgnoringFlags(&value, layout_).countMinTrailingZeros();
    for (uint64_t lane = 0; lane < shapes_.layout().lanes(); ++lane)
      result.offsets.push_back(
          APInt(allBits, lane / columns * *shape.rowStep + lane % columns * shape.stride)
              .trunc(width));
    return result;
  }

  // The lanes that are still in a loop have all taken the same steps.
  std::optional<Pattern> ofCounter(const PHINode& phi) {
    BinaryOperator* next = nullptr;
    Value* start = nullptr;
    Value* step = nullptr;
    if (!matchSimpleRecurrence(&phi, next, start, step) || next->getOpcode() != Instruction::Add ||
        !shapes_.of(step).isUniform() || shapes_.schedule().isJoin(*phi.getParent()))
      return std::nullopt;
    std::optional<Pattern> pattern = of(start);
    if (pattern)
      pattern->zeroBits = std::min(pattern->zeroBits,
                                   knownBitsIgnoringFlags(step, layout_).countMinTrailingZeros());
    return pattern;
  }

  std::optional<Pattern> ofInstruction(const Instruction& instruction) {
    if (const auto* phi = dyn_cast<PHINode>(&instruction)) return ofCounter(*phi);
    if (!isa<BinaryOperator, TruncInst, ZExtInst, SExtInst>(instruction)) return std::nullopt;
    std::optional<Pattern> left = of(instruction.getOperand(0));
    if (!left) return std::nullopt;
    if (const auto* cast = dyn_cast<CastInst>(&instruction)) return resized(*left, *cast);
    const auto* disjoint = dyn_cast<PossiblyDisjointInst>(&instruction);
    unsigned opcode = instruction.getOpcode();
    if (disjoint && disjoint->isDisjoint()) opcode = Instruction::Add;
    if (opcode != Instruction::Add && opcode != Instruction::Sub) {
      const auto* constant = dyn_cast<ConstantInt>(instruction.getOperand(1));
      return constant ? withConstant(opcode, *left, constant->getValue()) : std::nullopt;
    }
    const std::optional<Pattern> right = of(instruction.getOperand(1));
    if (!right) return std::nullopt;
    for (auto [total, term] : zip(left->offsets, right->offsets))
      total += opcode == Instruction::Add ? term : -term;
    left->zeroBits = std::min(left->zeroBits, right->zeroBits);
    return left;
  }

  const ShapeAnalysis& shapes_;
  const DataLayout& layout_;
  int stepsLeft_ = 100;
};

// Where a pointer starts that a loop moves by the same steps in all lanes; else null.
Value* startOfWalk(Value* pointer, const ShapeAnalysis& shapes) {
  auto* phi = dyn_cast<PHINode>(pointer);
  if (!phi || phi->getNumIncomingValues() != 2 || shapes.schedule().isJoin(*phi->getParent()))
    return nullptr;
  const auto isUniform = [&](const Value* value) { return shapes.of(value).isUniform(); };
  for (const unsigned side : {0, 1})
    if (const auto* next = dyn_cast<GetElementPtrInst>(phi->getIncomingValue(side));
        next && next->getPointerOperand() == phi && all_of(next->indices(), isUniform))
      return phi->getIncomingValue(1 - side);
  return nullptr;
}

// Adds the low bits of each lane's bytes from a uniform address. False if they are not known.
bool addOffsets(MutableArrayRef<uint32_t> total, Value* pointer, const ShapeAnalysis& shapes) {
  const LinearAddress sum = varyingPart(pointer, shapes);
  if (!shapes.of(sum.root).isUniform()) {
    Value* start = startOfWalk(sum.root, shapes);
    if (!start || !addOffsets(total, start, shapes)) return false;
  }
  for (uint32_t& bytes : total) bytes += Lo_32(sum.constant);
  PatternFinder finder(shapes, shapes.schedule().order()[0]->getDataLayout());
  for (const auto& [term, factor] : sum.terms) {
    if (shapes.of(term).isUniform()) continue;
    const std::optional<Pattern> pattern = finder.of(term);
    if (!pattern || pattern->width() < 32) return false;
    for (auto [bytes, offset] : zip(total, pattern->offsets))
      bytes += Lo_32(factor) * Lo_32(offset.getZExtValue());
  }
  return true;
}

}  // namespace

std::optional<LaneOffsets> findLanePattern(Value* pointer, const ShapeAnalysis& shapes) {
  SmallVector<uint32_t, 16> total(shapes.layout().lanes());
  if (!addOffsets(total, pointer, shapes)) return std::nullopt;
  LaneOffsets offsets;
  const uint32_t first = total[0] & -spanBytes;
  for (const uint32_t bytes : total) offsets.push_back(static_cast<int32_t>(bytes - first));
  const int64_t least = *min_element(offsets) & -spanBytes;
  for (int64_t& offset : offsets) offset -= least;
  // Two places in a small object that seem this close are so.
  return isUInt<24>(*max_element(offsets)) ? std::optional(offsets) : std::nullopt;
}

LaneOffsets spansOf(ArrayRef<int64_t> offsets) {
  LaneOffsets starts;
  for (const int64_t offset : offsets)
    if (!is_contained(starts, offset & -spanBytes)) starts.push_back(offset & -spanBytes);
  return starts;
}

std::optional<Chunks> findChunks(Value* pointer, int64_t itemBytes, int64_t elementBytes,
                                 const ShapeAnalysis& shapes) {
  const std::optional<LaneOffsets> offsets = findLanePattern(pointer, shapes);
  if (!offsets) return std::nullopt;
  LaneOffsets sorted = *offsets;
  sort(sorted);
  Chunks chunks{*offsets};
  LaneOffsets lengths;
  for (const int64_t offset : sorted) {
    if ((offset - sorted.front()) % elementBytes != 0) return std::nullopt;
    if (chunks.starts.empty() || offset > chunks.starts.back() + lengths.back()) {
      chunks.starts.push_back(offset);
      lengths.emplace_back();
    }
    lengths.back() = offset + itemBytes - chunks.starts.back();
  }
  chunks.bytes = lengths.front();
  const bool isEven = all_equal(lengths) && isPowerOf2_64(lengths.size());
  return isEven && 2 * lengths.size() <= sorted.size() ? std::optional(chunks) : std::nullopt;
}

}  // namespace weft
