#include "compiler/emit/widen/guess_tests.h"

#include <llvm/IR/IntrinsicInst.h>

#include "compiler/analysis/guesses.h"
#include "compiler/ir/primitives.h"

namespace weft {

using namespace llvm;

namespace {

// The test for one row.
class RowTest {
 public:
  RowTest(Packet& packet, const Instruction& instruction, const GuessPattern& pattern, unsigned row)
      : packet_(packet),
        builder_(packet.builder()),
        instruction_(instruction),
        pattern_(pattern),
        row_(row),
        first_(base(pattern.operand)),
        span_(packet.shapeOf(instruction.getOperand(pattern.operand)).stride *
              (packet.layout().columns - 1)),
        last_(span_ ? builder_.CreateAdd(first_, constant(span_)) : first_) {}

  Value* emit() {
    using enum GuessPattern::Kind;
    switch (pattern_.kind) {
      case extension: return doesNotWrap();
      case choice: return pattern_.operand == 1 ? base(0) : builder_.CreateNot(base(0));
      case clamp: return isLeftAlone();
      case remainder: return keepsSpan();
      case quotient: return endsAgree();
      case comparison: break;
    }
    if (span_ == 0) return builder_.getTrue();
    const bool isEquality = cast<ICmpInst>(instruction_).isEquality();
    if (packet_.shapeOf(instruction_.getOperand(1 - pattern_.operand)).stride != 0)
      return isEquality ? builder_.getTrue() : keepOrder();
    if (!isEquality) return endsAgree();
    Value* distance = builder_.CreateSub(base(1 - pattern_.operand), span_ > 0 ? first_ : last_);
    return builder_.CreateICmpUGT(distance, constant(std::abs(span_)));
  }

  Value* atFirstLane() { return at(first_); }

 private:
  Value* base(unsigned operand) { return packet_.base(instruction_.getOperand(operand), row_); }
  Constant* constant(int64_t value) { return ConstantInt::getSigned(first_->getType(), value); }

  Instruction* at(Value* lane) {
    Instruction* copy = packet_.copyForRow(instruction_, row_);
    copy->setOperand(pattern_.operand, lane);
    copy->dropPoisonGeneratingAnnotations();
    return copy;
  }

  Value* doesNotWrap(Value* first, Value* last, int64_t span) {
    return builder_.CreateICmp(pattern_.isSigned ? CmpInst::ICMP_SLT : CmpInst::ICMP_ULT,
                               span > 0 ? first : last, span > 0 ? last : first);
  }
  Value* doesNotWrap() { return doesNotWrap(first_, last_, span_); }

  // Of two values with one stride.
  Value* keepOrder() {
    Value* other = base(1 - pattern_.operand);
    Value* test = doesNotWrap(other, builder_.CreateAdd(other, constant(span_)), span_);
    return builder_.CreateAnd(test, doesNotWrap());
  }

  // By a minimum, a maximum, an absolute value or the floor of a difference.
  Value* isLeftAlone() {
    if (isa<SaturatingInst>(instruction_)) {
      Value* test = builder_.CreateICmpUGE(span_ > 0 ? first_ : last_, base(1));
      return builder_.CreateAnd(test, doesNotWrap());
    }
    if (!isa<MinMaxIntrinsic>(instruction_))
      return builder_.CreateAnd(doesNotWrap(), builder_.CreateIsNotNeg(first_));
    Value* test = builder_.CreateAnd(doesNotWrap(), builder_.CreateICmpEQ(at(first_), first_));
    // The bound may have a stride too, as where an index is mirrored.
    const unsigned other = 1 - pattern_.operand;
    const int64_t span =
        packet_.shapeOf(instruction_.getOperand(other)).stride * (packet_.layout().columns - 1);
    Value* bound = base(other);
    if (span != 0) {
      bound = builder_.CreateAdd(bound, constant(span));
      test = builder_.CreateAnd(test, doesNotWrap(base(other), bound, span));
    }
    Instruction* atLast = at(last_);
    if (span != 0) atLast->setOperand(other, bound);
    return builder_.CreateAnd(test, builder_.CreateICmpEQ(atLast, last_));
  }

  // The function is monotonic, so what holds at both ends holds between them.
  Value* endsAgree() {
    return builder_.CreateAnd({doesNotWrap(), builder_.CreateICmpEQ(at(first_), at(last_))});
  }

  Value* keepsSpan() {
    if (instruction_.getOpcode() == Instruction::And) {
      // The mask's lowest run of ones covers every bit in which the lanes differ.
      Value* mask = base(1 - pattern_.operand);
      Value* run =
          builder_.CreateAnd(mask, builder_.CreateNot(builder_.CreateAdd(mask, constant(1))));
      return builder_.CreateAnd(builder_.CreateICmpULE(builder_.CreateXor(first_, last_), run),
                                doesNotWrap());
    }
    Value* start = at(first_);
    Value* test = builder_.CreateICmpEQ(builder_.CreateSub(at(last_), start), constant(span_));
    return builder_.CreateAnd(test, doesNotWrap());
  }

  Packet& packet_;
  IRBuilder<>& builder_;
  const Instruction& instruction_;
  GuessPattern pattern_;
  unsigned row_;
  Value* first_;
  int64_t span_;
  Value* last_;
};

// An index that is to be below a limit in all lanes, as in a bounds check, takes one comparison for
// each base: with the limit less the span. Null for any other instruction.
Value* emitAllBelow(Packet& packet, const Instruction& instruction) {
  const auto* compare = dyn_cast<ICmpInst>(&instruction);
  if (!compare || !is_contained({CmpInst::ICMP_ULT, CmpInst::ICMP_UGT}, compare->getPredicate()))
    return nullptr;
  const bool isSwapped = compare->getPredicate() == CmpInst::ICMP_UGT;
  Value* index = compare->getOperand(isSwapped);
  Value* limit = compare->getOperand(!isSwapped);
  const Shape shape = packet.shapeOf(index);
  if (!shape.isRegular() || !shape.hasSmallSteps() || shape.stride < 0 ||
      shape.rowStep.value_or(0) < 0 || !packet.shapeOf(limit).isUniform())
    return nullptr;
  const Layout layout = packet.layout();
  const int64_t span =
      shape.stride * (layout.columns - 1) + shape.rowStep.value_or(0) * (layout.rows - 1);
  const auto* type = dyn_cast<IntegerType>(limit->getType());
  if (!type || !isUIntN(type->getBitWidth(), span)) return nullptr;
  IRBuilder<>& builder = packet.builder();
  Value* room = builder.CreateBinaryIntrinsic(Intrinsic::usub_sat, packet.base(limit),
                                              ConstantInt::get(limit->getType(), span));
  SmallVector<Value*> tests;
  for (unsigned row = 0; row < shape.baseCount(layout); ++row)
    tests.push_back(builder.CreateICmpULT(packet.base(index, row), room));
  return builder.CreateAnd(tests);
}

bool isCheck(const Instruction& condition) {
  return any_of(condition.users(), [](const User* user) {
    return callsPrimitive(*cast<Instruction>(user), Primitive::allLanes);
  });
}

}  // namespace

Value* emitHoldsInAllLanes(Packet& packet, const Value& condition) {
  const auto* compare = dyn_cast<ICmpInst>(&condition);
  const std::optional<GuessPattern> pattern =
      compare ? findGuessPattern(*compare, packet.shapes()) : std::nullopt;
  if (!pattern || !packet.shapeOf(compare->getOperand(pattern->operand)).isRegular())
    return nullptr;
  if (Value* allBelow = emitAllBelow(packet, *compare)) return allBelow;
  Value* lanesAgree = emitGuessTest(packet, *compare);
  return packet.builder().CreateAnd(lanesAgree,
                                    RowTest(packet, *compare, *pattern, 0).atFirstLane());
}

Value* emitGuessTest(Packet& packet, const Instruction& instruction) {
  // A check is expected to pass, so lanes that agree in failing it may as well take the fallback.
  if (isCheck(instruction))
    if (Value* allBelow = emitAllBelow(packet, instruction)) return allBelow;
  const GuessPattern pattern = *findGuessPattern(instruction, packet.shapes());
  const unsigned rows = rowsAreAlike(instruction, packet.shapes()) ? 1 : packet.layout().rows;
  SmallVector<Value*> tests;
  Value* outcome = nullptr;
  // An order that holds in the first and the last row holds between them, unless the operand wraps.
  const unsigned moving = packet.shapeOf(instruction.getOperand(pattern.operand)).isUniform()
                              ? 1 - pattern.operand
                              : pattern.operand;
  const Shape operand = packet.shapeOf(instruction.getOperand(moving));
  const auto* compare = dyn_cast<ICmpInst>(&instruction);
  const bool cornersSuffice = rows > 2 && compare && !compare->isEquality() &&
                              operand.rowStep > 0 && operand.hasSmallSteps() &&
                              compare->getOperand(0)->getType()->getScalarSizeInBits() >= 32 &&
                              packet.shapeOf(compare->getOperand(1 - moving)).isUniform();
  if (cornersSuffice) {
    Value* value = instruction.getOperand(moving);
    tests.push_back(
        packet.builder().CreateICmp(pattern.isSigned ? CmpInst::ICMP_SLT : CmpInst::ICMP_ULT,
                                    packet.base(value), packet.base(value, rows - 1)));
  }
  for (unsigned row = 0; row < rows; row += cornersSuffice ? rows - 1 : 1) {
    RowTest test(packet, instruction, pattern, row);
    tests.push_back(test.emit());
    if (pattern.kind != GuessPattern::Kind::comparison || rows == 1) continue;
    Value* before = std::exchange(outcome, test.atFirstLane());
    if (before) tests.push_back(packet.builder().CreateICmpEQ(before, outcome));
  }
  return packet.builder().CreateAnd(tests);
}

}  // namespace weft
